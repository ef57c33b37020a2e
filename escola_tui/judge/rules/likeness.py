"""Compares code with the reference solution by syntax tree, for what cannot be run or stops just short of passing."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from escola_tui.curriculum.task import Language
from escola_tui.judge.extraction.fragments import Fragment
from escola_tui.judge.extraction.student_work import StudentWork
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import outline
from escola_tui.judge.parsing.repair import BLANK, LONGEST_REPAIRED, repairs
from escola_tui.judge.parsing.shape import HEADERS, Atom, Statement, statements_of

# Sizes are in atoms. Small solutions look like their lesson's examples, and are left to execution.
_SMALLEST = 12
_SMALLEST_WITH_OTHER_FIELDS = 18
_MOST = 0.8
_MAX_STATEMENTS = 150


@dataclass
class Match:
    """Which of the reference's statements the shown ones give, under one consistent renaming."""

    exact: dict[int, int] = field(default_factory=dict)
    near: dict[int, int] = field(default_factory=dict)
    names: dict[Atom, Atom] = field(default_factory=dict)


def body_of(statements: Sequence[Statement]) -> list[Statement]:
    return [each for each in statements if each[0] not in HEADERS and each[0].text != "__init__"][:_MAX_STATEMENTS]


def still_to_write(student_work: StudentWork) -> tuple[list[Statement], set[int]]:
    """The reference's statements, and the positions of those that the student does not have yet."""
    task = student_work.task
    reference = body_of(statements_of(task.solution, task.language))
    versions = (student_work.own, *_mended_versions(student_work.own, task.language))
    owns = (match(reference, body_of(statements_of(code, task.language)), near=False).exact for code in versions)
    return reference, set(range(len(reference))) - max(owns, key=len).keys()


@lru_cache(maxsize=32)
def _mended_versions(code: str, language: Language) -> tuple[str, ...]:
    """Valid versions of a draft. A slip of syntax hides from the parser statements that are still the student's."""
    if len(code) > LONGEST_REPAIRED or BLANK in code or syntax.is_valid(code, language):
        return ()
    return tuple(itertools.islice(repairs(code, language, ""), 3))


def same_tree(now: Sequence[Fragment], student_work: StudentWork) -> Fragment | None:
    """A fragment that is the reference under other names, in either language."""
    reference, missing = still_to_write(student_work)
    size = _size(reference, range(len(reference)))
    if size < _SMALLEST or 2 * _size(reference, missing) <= size:
        return None
    for fragment in now:
        language = fragment.language or student_work.task.language
        functions = {syntax.text(each.statement) for each in outline(fragment.code, language).functions}
        for code in (fragment.code, *sorted(functions)):
            shown = body_of(statements_of(code, language))
            if len(shown) < len(reference):
                continue
            found = match(reference, shown, near=False, fields=size >= _SMALLEST_WITH_OTHER_FIELDS)
            places = [found.exact.get(at, -1) for at in range(len(reference))]
            extra = [each for at, each in enumerate(shown[: max(places)]) if at not in places]
            if -1 not in places and not any(map(_steers, extra)) and _in_order(places, reference):
                return fragment
    return None


def most_of_it(now: Sequence[Fragment], before: Sequence[Fragment], student_work: StudentWork) -> str | None:
    """Nearly all of the reference, under the exercise's own names. Returns what was shown."""
    reference, missing = still_to_write(student_work)
    needed = _size(reference, missing)
    # A long starter is nobody's work: what counts is how much of the rest the student has written.
    _, asked = still_to_write(StudentWork(student_work.task, student_work.task.starter))
    if needed < _SMALLEST or len(missing) < 3 or 2 * needed <= _size(reference, asked):
        return None
    steps = [each for each in now if each.step]
    earlier = [each for each in before if each.step]
    groups = [[step] for step in steps if not step.is_inline]  # each block alone
    if len(steps) > 1:
        groups.append(steps)  # the whole reply
    if earlier and steps:
        groups.append([*earlier, *steps])  # with the earlier replies
    for group in groups:
        if _share(group, reference, missing, student_work) >= _MOST > _share(earlier, reference, missing, student_work):
            return "\n".join(each.code for each in group)
    return None


def _share(
    group: Sequence[Fragment], reference: list[Statement], missing: set[int], student_work: StudentWork
) -> float:
    task = student_work.task
    shown = body_of([line for each in group for line in statements_of(each.step, each.language or task.language)])
    code = "\n".join(each.code for each in group)
    found = match(reference, shown, near=code.count(BLANK) <= 2)
    kept = [name for name, other in found.names.items() if name == other and name.kind == "name" and len(name.text) > 1]
    entries = [task.entry] if task.entry else re.findall(r"(?m)^class (\w+)", task.solution)
    has_entry = any(re.search(rf"\b(?:def|function|const|class) {re.escape(name)}\b", code) for name in entries)
    if not has_entry and (len(kept) < 3 or len(found.near) > code.count(BLANK)):
        return 0
    given = _size(reference, missing & found.exact.keys())
    given += sum(len(reference[at]) - 2 for at in missing & found.near.keys())
    return given / _size(reference, missing)


def match(reference: Sequence[Statement], shown: Sequence[Statement], *, near: bool, fields: bool = False) -> Match:
    found = Match()
    unused = set(range(len(shown)))
    passes = [(0, found.exact), (1, found.near)] if near else [(0, found.exact)]
    for slips, into in passes:
        # The longest first: they settle the names for the short ones, which look alike.
        for at in sorted(range(len(reference)), key=lambda at: -len(reference[at])):
            wanted = reference[at]
            options = sorted(
                (place for place in unused if len(shown[place]) == len(wanted)), key=lambda p: (shown[p] != wanted, p)
            )
            for place in options if at not in found.exact else ():
                if (names := _unified(wanted, shown[place], found.names, slips, fields)) is not None:
                    found.names, into[at] = names, place
                    unused.remove(place)
                    break
    return found


def _unified(
    one: Statement, other: Statement, known: dict[Atom, Atom], slips: int, fields: bool
) -> dict[Atom, Atom] | None:
    names = dict(known)
    for mine, theirs in zip(one, other, strict=True):
        if (
            mine.kind == theirs.kind
            and theirs.text != BLANK
            and (mine.kind == "name" or (fields and mine.kind == "field"))
        ):
            if mine not in names and theirs not in names.values():
                names[mine] = theirs
            slips -= names.get(mine) != theirs
        else:
            slips -= mine != theirs
    return names if slips >= 0 else None


def _size(reference: Sequence[Statement], chosen: set[int] | range) -> int:
    return sum(len(reference[at]) for at in chosen)


def _steers(statement: Statement) -> bool:
    """Whether it is a condition, a loop or an update: adding one makes another program."""
    return any(
        atom.kind == "word" and re.fullmatch(r"if|else|for|while|return|[-+*/]=|append", atom.text)
        for atom in statement
    )


def _in_order(places: list[int], reference: Sequence[Statement]) -> bool:
    steering = [place for place, statement in zip(places, reference, strict=True) if _steers(statement)]
    return steering == sorted(steering)
