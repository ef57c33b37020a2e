"""A class of invented students on real folders: one home for the teacher, and one for each seat."""

import shutil
from datetime import UTC, datetime, timedelta

from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join, link_of
from escola_tui.classroom.teacher.classes import create_class, read_backup, restore_class
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.class_facts import ExamDraftSaved, ExamEntered
from escola_tui.school.stored.directives import StartExam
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

    def received(self, kind):
        return [directive for directive in self.link.sync().directives if isinstance(directive, kind)]

    def answer(self, *, at=None, seat="a", locale="en", **codes):
        """Enter the latest exam, and save an answer to each question. In its id, `_` stands for `-`."""
        at = at or datetime.now(UTC)
        where = {"sitting": self.received(StartExam)[-1].sitting, "seat": seat, "at": at, "locale": locale}
        self.obey()
        drafts = (ExamDraftSaved(question=name.replace("_", "-"), code=code, **where) for name, code in codes.items())
        return self.send(ExamEntered(**where), *drafts, at=at)

    @property
    def state(self):
        with self.progress_store.writing():
            return self.progress_store.state


class MovableClock:
    """The real time, plus as much as a test has moved it on."""

    def __init__(self):
        self.ahead = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.ahead


class Lab:
    def __init__(self, root, course=SAMPLE_COURSE, people=PEOPLE, **options):
        self.root, self.folder, self.home = root, root / "pasta da turma", root / "teacher"
        self.room = create_class(self.home, self.folder, "Primeiro Ano Ômega", str(course), **options)
        self.room.people.enrol(people)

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


class Laptop:
    """The teacher's second computer, with its own copy of the synced folder."""

    def __init__(self, lab):
        self.lab, self.folder = lab, shutil.copytree(lab.folder, lab.root / "copy")
        lab.room.upkeep.back_up(lab.root / "backup")
        self.room = restore_class(lab.root / "laptop", read_backup(lab.root / "backup"), folder=self.folder)

    def sit(self, name, seat):
        return Chair(join(self.lab.root / f"seat-{seat}", self.folder, self.room.student_called(name).code))

    def sync(self):
        for _ in range(2):
            shutil.copytree(self.folder, self.lab.folder, dirs_exist_ok=True)
            self.lab.room.collect(thorough=True)
            shutil.copytree(self.lab.folder, self.folder, dirs_exist_ok=True)
            self.room.collect(thorough=True)
        assert self.room.students == self.lab.room.students
