"""A class of invented students on real folders: one home for the teacher, and one for each seat."""

from datetime import UTC, datetime

from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join, link_of
from escola_tui.classroom.teacher.classes import create_class
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.storage.progress_store import ProgressStore
from tests.support.command import SAMPLE_COURSE

PEOPLE = [
    Person("Ana Luísa D'Ávila", "00456", "ana@example.org"),
    Person("Caio Gonçalves", "00789", "caio@example.org"),
    Person("João da Conceição", "00123", "joao@example.org"),
]


def checked(exercise, code="x", passed=False, **more):
    card = Card(ok=passed, headline="Passed." if passed else "Failed.")
    return f.Checked(exercise=exercise, locale="en", code=code, passed=passed, card=card, **more)


def passing(exercise, code="x", how="alone"):
    return [f.ExerciseOpened(exercise=exercise), checked(exercise, code, True), f.Passed(exercise=exercise, how=how)]


def draft(code, exercise="greeting"):
    return f.DraftSaved(exercise=exercise, code=code, locale="en")


class Chair:
    """One launch of Escola by a student who has joined."""

    def __init__(self, profile):
        self.profile, self.link = profile, link_of(profile)
        course = load_course(find_course(self.link.course))
        self.progress_store = ProgressStore(profile.progress_folder(course.id), course)

    def write(self, *facts, at=None):
        with self.progress_store.writing():
            self.progress_store.append(facts, at or datetime.now(UTC))
        return self

    def send(self, *facts, at=None):
        return self.write(*facts, at=at).link.sync()

    def obey(self):
        return self.send(*(f.Obeyed(directive=directive) for directive in self.link.sync().directives))

    @property
    def state(self):
        with self.progress_store.writing():
            return self.progress_store.state


class Lab:
    def __init__(self, root, course=SAMPLE_COURSE, people=PEOPLE, **options):
        self.root, self.folder, self.home = root, root / "pasta da turma", root / "teacher"
        self.room = create_class(self.home, self.folder, "Primeiro Ano Ômega", str(course), **options)
        self.room.enrol(people)

    def student(self, name):
        return self.room.student_called(name)

    def sit(self, name, seat=None):
        return Chair(join(self.root / f"seat-{seat or name}", self.folder, self.student(name).code))

    def summary(self, name):
        self.room.collect()
        return next(summary for summary in self.room.summaries() if summary.student == self.student(name))

    def files(self, chair=None, teachers=False):
        """Students' segments, or the teacher's files; of one student's mailbox, or of all."""
        mailbox = chair.link._membership.mailbox.address if chair else "*"
        return sorted(path for path in self.folder.glob(f"{mailbox}/*") if path.name.startswith("t-") == teachers)
