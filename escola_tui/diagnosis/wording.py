"""A repair told to the student: its place and its kind, with their own values, and nothing of the repair itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Event

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Case, Task
from escola_tui.diagnosis.changes import LineChange, changes_of, is_rewrite, is_unfinished, statement_kind
from escola_tui.diagnosis.divergence import Divergence, Moment, divergence_of
from escola_tui.diagnosis.search import Repair, is_searchable, readable
from escola_tui.diagnosis.source.listing import CodeLine, ProgramLines, listing_of
from escola_tui.runner.check import Check, check
from escola_tui.runner.outcome import Raised
from escola_tui.runner.values import call_as_shown

_LONGEST_VALUE = 40
_LONGEST_CALL = 70
_MOST_VALUES = 3
_DETAILED = ("assignment", "update", "result", "call", "output", "statement")


@dataclass(frozen=True)
class RepairAdvice:
    """What the student, the tutor and the teacher are told."""

    kind: str
    """A stable id. It is `rewrite` when there is no small repair to point at."""
    text: str
    lines: tuple[int, ...] = ()
    case: Case | None = None
    """The case that fails."""
    line: int | None = None
    visit: int = 1
    """The run of that case first goes wrong the nth time that `line` runs."""


def describe(
    task: Task, code: str, repair: Repair | None, say: Translator, *, stop: Event | None = None
) -> RepairAdvice:
    """Put a repair into words. It runs both programs, to find the values."""
    result = check(task, code, stop=stop)
    if result.passed:
        return RepairAdvice("passes", say("diagnosis.passes"))
    code, case = readable(code), result.failing_case
    if not is_searchable(code):
        return RepairAdvice("rewrite", say("diagnosis.too_long"), case=case)
    if repair is None or is_rewrite(task, code, repair.code):
        return _no_small_repair(task, code, repair, case, say)
    lines = tuple(min(line, code.rstrip().count("\n") + 1) for line in repair.lines)
    changes = changes_of(task, code, repair.code)
    if result.violation or case is None:
        return RepairAdvice("construct", say("diagnosis.construct", lines=_lines(lines, say)), lines)
    if _cannot_start(result) or not changes:
        return RepairAdvice(
            "syntax", say("diagnosis.syntax", lines=_lines(lines, say)), lines, case, min(lines, default=1)
        )
    if stop and stop.is_set():
        return RepairAdvice("rewrite", say("diagnosis.rewrite"), case=case)
    found = divergence_of(task, code, repair.code, case, changes)
    listing = listing_of(code, task.language)
    wording = _ChangeWording(listing, found, _with_case(task, case, say), say, is_only_change=len(changes) == 1)
    sentences = [*wording.sentences(), *_other_places(changes, found.change, listing, say)]
    line = found.change.line if found.at is None else found.own[found.at].line
    return RepairAdvice(found.change.kind, clean(" ".join(sentences)), lines, case, line, found.visit)


def _no_small_repair(task: Task, code: str, repair: Repair | None, case: Case | None, say: Translator) -> RepairAdvice:
    own = listing_of(code, task.language).lines
    given = {line.tokens for line in listing_of(task.starter, task.language).lines} | {("pass",), ("}",)}
    if all(line.tokens in given or statement_kind(line) == "definition" for line in own):
        return RepairAdvice("rewrite", say("diagnosis.not_begun"), case=case)
    if repair and is_unfinished(task, code, repair.code):
        place = _place(repair.lines[0], listing_of(code, task.language), say)
        return RepairAdvice("rewrite", say("diagnosis.unfinished", place=place), case=case)
    return RepairAdvice("rewrite", say("diagnosis.rewrite"), case=case)


def _cannot_start(result: Check) -> bool:
    return any(isinstance(outcome.ending, Raised) and outcome.ending.is_syntax for outcome in result.outcomes)


def _lines(numbers: Sequence[int], say: Translator) -> str:
    unique = sorted(set(numbers)) or [1]
    return say("diagnosis.lines", count=len(unique), numbers=say.join([str(number) for number in unique]))


def _place(line: int, listing: ProgramLines, say: Translator) -> str:
    """Where something is missing. It is told by its neighbours, since "before line 5" hides which block is meant."""
    before = [each.number for each in listing.lines if each.number < line]
    if not before:
        return say("diagnosis.at_start")
    if line > listing.lines[-1].number:
        return say("diagnosis.at_end", line=before[-1])
    if any(each.number == line and each.tokens == ("pass",) for each in listing.lines):
        return say("diagnosis.at_line", line=line)
    return say("diagnosis.between", before=before[-1], line=line)


def _other_places(
    changes: Sequence[LineChange], told: LineChange, listing: ProgramLines, say: Translator
) -> Iterator[str]:
    # Lines that move together, or change places, are one mistake.
    moves = ("order", "nesting")
    others = [each for each in changes if each != told and not (each.kind in moves and told.kind in moves)]
    if lines := {each.line for each in others if each.old} - {told.line}:
        yield say("diagnosis.also", lines=_lines(sorted(lines), say))
    # A line that has to become two is one mistake as well.
    for missing in [each for each in others if not each.old and each.line != told.line + 1][:1]:
        yield say("diagnosis.also_missing", place=_place(missing.line, listing, say))


def _with_case(task: Task, case: Case, say: Translator) -> str:
    """The words that open a sentence about this case."""
    call = call_as_shown(case, task.entry, task.language)
    if call and len(call) <= _LONGEST_CALL and not {"\n", "`"} & set(call):
        return say("diagnosis.with_call", call=call)
    typed = [*case.argv, *case.stdin.splitlines()]
    if not call and 0 < len(typed) <= 5 and all(map(_is_quotable, typed)):
        return say("diagnosis.with_input", count=len(typed), values=say.join([f"`{each}`" for each in typed]))
    return say("diagnosis.with_case")


def _is_quotable(value: str) -> bool:
    return bool(value.strip()) and len(value) <= _LONGEST_VALUE and not {"<", "`", "\n"} & set(value)


class _ChangeWording:
    """The sentences about the change that matters first: where to look, and then what happens there."""

    def __init__(
        self, listing: ProgramLines, found: Divergence, case: str, say: Translator, *, is_only_change: bool
    ) -> None:
        self._listing, self._found, self._case, self._say = listing, found, case, say
        self._change = found.change
        self._is_only_change = is_only_change

    def sentences(self) -> Iterator[str]:
        change, say = self._change, self._say
        kind = change.kind
        if kind == "nesting":
            yield self._nesting()
        else:
            place = _place(change.line, self._listing, say)
            yield say(f"diagnosis.kind_{kind}", line=change.line, name=change.name, place=place)
        if change.old is None:
            if kind in ("missing_case", "missing_update"):
                yield say("diagnosis.follow", case=self._case)
            return
        if seen := self._what_happens(change.old):
            yield seen
        # A starting value is so short that more than its type would give it away.
        if (change.detail and kind in _DETAILED) or (change.detail, kind) == ("type", "start"):
            yield say(f"diagnosis.detail_{change.detail}")

    def _what_happens(self, line: CodeLine) -> str:
        kind = self._change.kind
        if kind == "loop":
            return self._loop(line)
        if kind == "condition":
            return self._condition(line)
        return self._effect(line) if kind in (*_DETAILED, "forgets", "overwritten") else ""

    def _nesting(self) -> str:
        old, new = self._change.old, self._change.new
        assert old and new
        if new.depth > old.depth:
            return self._say("diagnosis.kind_nesting", line=old.number)
        header = next(
            each for each in reversed(self._listing.lines) if each.number < old.number and each.depth < old.depth
        )
        is_loop = statement_kind(header) == "loop"
        key = "diagnosis.inside_loop" if is_loop else "diagnosis.inside_block"
        return self._say(key, line=old.number, header=header.number)

    def _body(self, header: CodeLine) -> list[int]:
        """The numbers of the lines in a header's first block."""
        numbers = []
        for line in self._listing.lines[self._listing.lines.index(header) + 1 :]:
            if line.depth <= header.depth:
                break
            numbers.append(line.number)
        return numbers

    def _loop(self, header: CodeLine) -> str:
        found, say, body = self._found, self._say, self._body(header)
        if found.is_endless:
            return say("diagnosis.never_stops", case=self._case)
        own, right = (sum(each.line in body[:1] for each in run) for run in (found.own, found.repaired))
        is_nested = any(
            statement_kind(line) == "loop" and header.number in self._body(line) for line in self._listing.lines
        )
        if not body or is_nested or not self._is_only_change or own == right or self._crashed_inside(body, own < right):
            return self._condition(header) if "while" in header.tokens else self._turn(header)
        if own == 0:
            return say("diagnosis.never_starts", case=self._case)
        key = "diagnosis.stops_early" if own < right else "diagnosis.stops_late"
        turns = say("diagnosis.turns", count=own)
        return say(key, case=self._case, turns=turns, count=abs(own - right))

    def _turn(self, header: CodeLine) -> str:
        """What the loop's variable holds in the turn that goes wrong."""
        found = self._found
        name = next((token for token in header.tokens[1:] if token not in ("(", "let", "const", "var")), "")
        for after in found.own[found.at + 1 : found.at + 2] if found.at is not None else ():
            if after.line in self._body(header) and _is_quotable(value := after.values.get(name, "")):
                return self._say("diagnosis.in_turn", case=self._case, name=name, value=value)
        return self._error(header)

    def _crashed_inside(self, body: Sequence[int], has_fewer_turns: bool) -> bool:
        """Whether it was an error or a `return`, and not the loop's own header, that cut its turns short."""
        ran = [each.line for each in self._found.own if each.line in body or each.line == self._change.line]
        return has_fewer_turns and bool(ran) and ran[-1] in body

    def _condition(self, header: CodeLine) -> str:
        found, body = self._found, self._body(header)
        if found.at is None or found.own[found.at].line != header.number:
            return ""
        if not found.parts_at_once or not body:
            return self._error(header)
        key = "diagnosis.true_wrongly" if found.own[found.at + 1].line in body else "diagnosis.false_wrongly"
        values = self._values(header, found.own[found.at])
        when = self._say("diagnosis.when", case=self._case, values=values) if values else self._case
        return self._say(key, case=when)

    def _effect(self, line: CodeLine) -> str:
        """What the line leaves in its variable, returns or prints; or else what it had to work with."""
        found, say, name = self._found, self._say, self._change.name
        if found.at is None or found.own[found.at].line != line.number:
            return ""
        before = found.own[found.at]
        for after in found.own[found.at + 1 : found.at + 2]:
            value, printed = after.values.get(name, ""), after.output[len(before.output) :].rstrip("\n")
            if self._change.kind == "result" and _is_quotable(result := after.values.get("return", "")):
                return say("diagnosis.returns", case=self._case, value=result)
            if self._change.kind == "output" and _is_quotable(printed):
                return say("diagnosis.prints", case=self._case, value=printed)
            if _is_quotable(value) and value != (old := before.values.get(name, "")):
                key = "diagnosis.goes_from" if _is_quotable(old) else "diagnosis.becomes"
                return say(key, case=self._case, name=name, old=old, value=value)
        return self._error(line)

    def _error(self, line: CodeLine) -> str:
        """The values with which the line raises its error, if it raises one."""
        last = next((each for each in reversed(self._found.own) if each.line == line.number), None)
        values = self._values(line, last) if last and self._found.error_line == line.number else ""
        return self._say("diagnosis.fails_with", case=self._case, values=values) if values else ""

    def _values(self, line: CodeLine, moment: Moment) -> str:
        names = [name for name in dict.fromkeys(line.tokens) if _is_quotable(moment.values.get(name, ""))]
        told = [self._say("diagnosis.is", name=name, value=moment.values[name]) for name in names if name != "return"]
        return self._say.join(told[:_MOST_VALUES])
