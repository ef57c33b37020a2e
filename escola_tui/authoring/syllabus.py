"""Proofs about constructs: each is a real one, is taught before it is used, and solutions keep their own rules."""

from collections.abc import Iterator

from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import Problem
from escola_tui.base.model import Location
from escola_tui.curriculum.course import Lesson
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.links import reached
from escola_tui.runner.constructs.usage import FREE, constructs_in, is_construct, vocabulary


def constructs_exist(subject: Subject) -> Iterator[Problem]:
    lists: list[tuple[Location, tuple[str, ...]]] = [(("teaches",), subject.lesson.file.teaches)]
    for task in subject.tasks:
        lists.append((("exercises", task.id, "must_use"), task.must_use))
        lists.append((("exercises", task.id, "must_not_use"), task.must_not_use))
    for at, names in lists:
        for index, name in enumerate(names):
            if not is_construct(name, subject.language):
                known = vocabulary(subject.language)
                yield subject.source.unknown((*at, index), "authoring.unknown_construct", name, known)


def solutions_obey(subject: Subject) -> Iterator[Problem]:
    for task in subject.tasks:
        used, at = constructs_in(task.solution, subject.language), ("exercises", task.id, "solution")
        for name in task.must_use:
            if name not in used and is_construct(name, subject.language):
                yield subject.in_toml(at, "authoring.solution_lacks", name=name)
        for name in task.must_not_use:
            if name in used:
                yield subject.in_toml(at, "authoring.solution_uses", name=name, line=used[name])


def taught_in_order(subject: Subject, lessons: dict[str, Lesson]) -> Iterator[Problem]:
    """Find constructs that are used before they are taught.

    A course that declares no `teaches` is not checked, nor is a lesson with a prerequisite that is unreadable.
    """
    teachers: dict[str, list[str]] = {}
    for lesson in lessons.values():
        for name in lesson.file.teaches:
            teachers.setdefault(name, []).append(lesson.id)
    behind = reached({lesson.id: lesson.file.requires for lesson in lessons.values()}, (subject.lesson.id,))
    if not teachers or not behind <= lessons.keys():
        return

    def untaught(code: str) -> Iterator[tuple[int, str, dict[str, object]]]:
        for name, line in constructs_in(code, subject.language).items():
            if name not in FREE and behind.isdisjoint(teachers.get(name, ())):
                key = "authoring.taught_elsewhere" if name in teachers else "authoring.never_taught"
                yield line, key, {"name": name, "line": line, "lessons": ", ".join(teachers.get(name, ()))}

    examples = [(page, example) for page in subject.pages for example in page.examples]
    for page, example in examples:
        # What the parser makes of code that is wrong on purpose says nothing about it.
        if not example.fault and example.raises not in ("SyntaxError", "IndentationError"):
            for line, key, values in untaught(example.code):
                yield page.in_page(example.line + line, key, **values)
    for at, code in _code_in_toml(subject):
        for _, key, values in untaught(code):
            yield subject.in_toml(at, key, **values)


def _code_in_toml(subject: Subject) -> Iterator[tuple[Location, str]]:
    for question in subject.questions:
        yield ("questions", question.id, "code"), pick(question.code, subject.locale)
    for task in subject.tasks:
        yield ("exercises", task.id, "starter"), task.starter
        yield ("exercises", task.id, "solution"), task.solution
