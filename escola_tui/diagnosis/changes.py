"""What kind of change a repair makes to each line."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from escola_tui.curriculum.task import Task
from escola_tui.diagnosis.source.alignment import LinePair, insertion_point, pairs_between, size_of, tokens_changed
from escola_tui.diagnosis.source.listing import CodeLine, listing_of
from escola_tui.diagnosis.source.program import ParsedProgram

LARGEST_MENDED = 4
"""A repair of more lines than this is no longer a thing to point at."""
_UPDATES = frozenset({"+=", "-=", "*=", "/=", "//=", "%=", "++", "--"})
_ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "%", "**", "^"})
_CONVERSIONS = frozenset({"int", "float", "str", "Number", "String", "parseInt", "parseFloat", "list", "tuple"})


@dataclass(frozen=True)
class LineChange:
    """One thing that a repair does, told without what it puts there."""

    kind: str
    line: int
    """The student's line that changes, or before which something is missing."""
    old: CodeLine | None
    new: CodeLine | None
    name: str = ""
    """The student's variable that it is about."""
    detail: str = ""
    """Which sort of thing in the line is wrong, where it is only one."""


def is_rewrite(task: Task, code: str, repaired: str) -> bool:
    """Whether so little of the student's code is left that pointing at lines would mislead."""
    pairs = pairs_between(code, repaired, task.language)
    if all(change.kind in ("order", "nesting") for change in changes_of(task, code, repaired)):
        return False
    work = sum(len(pair.new.tokens) for pair in pairs if pair.new and not _is_definition(pair.new))
    size = size_of(pairs)
    return size > LARGEST_MENDED or (size > 2 and tokens_changed(pairs) > 0.5 * work)


def is_unfinished(task: Task, code: str, repaired: str) -> bool:
    """Whether every line that the student wrote is needed as it is, and the rest is missing."""
    pairs = pairs_between(code, repaired, task.language)
    wanted = sum(not line.only_closes for line in listing_of(task.solution, task.language).lines)
    is_kept = all(pair.is_same or pair.old is None or is_filler(pair.old) for pair in pairs)
    return is_kept and sum(pair.new is not None for pair in pairs) <= wanted


def is_filler(line: CodeLine) -> bool:
    return line.tokens in (("pass",), (".", ".", "."))


def changes_of(task: Task, code: str, repaired: str) -> list[LineChange]:
    """In the order of the student's lines."""
    return sorted(_changes(ParsedProgram(code, task.language), repaired), key=lambda change: change.line)


def _changes(program: ParsedProgram, repaired: str) -> Iterator[LineChange]:
    pairs = pairs_between(program.code, repaired, program.language)
    arrived = [pair.new for pair in pairs if pair.new and not pair.is_same]
    moved: dict[CodeLine, CodeLine] = {}
    for left in (pair.old for pair in pairs if pair.old and not pair.is_same):
        if twin := next((new for new in arrived if new.tokens == left.tokens), None):
            arrived.remove(twin)
            moved[left] = twin
    for at, (old, new, is_same) in enumerate(pairs):
        if is_same:
            continue
        if old in moved and old:
            yield LineChange("order" if old.depth == moved[old].depth else "nesting", old.number, old, moved[old])
            old = None
        if new in moved.values() or (new and _does_nothing(new)):
            new = None
        if old and new and not is_filler(old):
            yield replace(_replacement(program, *_without_same_header(old, new)), old=old, new=new)
        elif new and not _follows_insertion(pairs, at):
            line = old.number if old else insertion_point(program.code, program.language, pairs, at)
            yield _insertion(program, new, line)
        elif old and not new and not is_filler(old):
            yield LineChange("extra", old.number, old, None)


def _does_nothing(line: CodeLine) -> bool:
    """Whether the line is like `x = x`, `x += 0` or a lone name: a repair that puts it there only removes one."""
    if statement_kind(line) in ("jump", "result", "branch"):
        return False
    return is_filler(line) or bool(re.fullmatch(r"(.+) = \1|.+ [-+]= 0|.+ \*= 1|[\w.]+", " ".join(line.tokens)))


def _follows_insertion(pairs: Sequence[LinePair], at: int) -> bool:
    return at > 0 and pairs[at - 1].old is None and pairs[at].old is None


def _is_definition(line: CodeLine) -> bool:
    return bool({"def", "function", "class"} & set(line.tokens[:2]))


def statement_kind(line: CodeLine) -> str:
    """What a line is for."""
    tokens = [token for token in line.tokens if token not in ("}", "const", "let", "var")] or ["}"]
    if _is_definition(line):
        return "definition"
    if tokens[0] in ("if", "elif") or tokens[:2] == ["else", "if"]:
        return "condition"
    if tokens[0] == "print" or tokens[:3] == ["console", ".", "log"]:
        return "output"
    if "import" in tokens or "require" in tokens:
        return "import"
    named = {"for": "loop", "while": "loop", "return": "result", "else": "branch", "break": "jump", "continue": "jump"}
    if tokens[0] in named:
        return named[tokens[0]]
    outside = tokens[: tokens.index("(")] if "(" in tokens else tokens
    if _UPDATES & set(outside) or ("=" in outside and tokens[0] in tokens[1:] and tokens[1] == "="):
        return "update"
    if "=" in outside:
        return "assignment"
    return "call" if "(" in tokens and tokens[-1] == ")" else "statement"


def _target(program: ParsedProgram, line: CodeLine) -> str:
    first = next((token for token in line.tokens if token not in ("const", "let", "var")), "")
    return first if first in program.variables and first != "self" else ""


def _insertion(program: ParsedProgram, new: CodeLine, line: int) -> LineChange:
    kind, name = statement_kind(new), _target(program, new)
    if kind in ("condition", "branch"):
        return LineChange("missing_case", line, None, new)
    if kind in ("result", "output", "import", "loop"):
        return LineChange(f"missing_{kind}", line, None, new)
    if name and kind in ("update", "call", "assignment") and program.variables[name] < line:
        return LineChange("missing_update", line, None, new, name)
    return LineChange("missing_step", line, None, new)


def _without_same_header(old: CodeLine, new: CodeLine) -> tuple[CodeLine, CodeLine]:
    """Of a function that is written on one line, only the body, if that is where the change is."""
    starts = (at + 2 for at, pair in enumerate(itertools.pairwise(old.tokens)) if pair in ((")", ":"), (")", "{")))
    body = next(starts, 0) if _is_definition(old) else 0
    if old.tokens[:body] != new.tokens[:body] or min(len(old.tokens), len(new.tokens)) <= body:
        return old, new
    return old._replace(tokens=old.tokens[body:]), new._replace(tokens=new.tokens[body:])


def _replacement(program: ParsedProgram, old: CodeLine, new: CodeLine) -> LineChange:
    kind, becomes, name = statement_kind(old), statement_kind(new), _target(program, old)
    blocks = SequenceMatcher(None, old.tokens, new.tokens, autojunk=False).get_opcodes()
    gone = [token for tag, i, j, _, _ in blocks if tag != "equal" for token in old.tokens[i:j]]
    come = [token for tag, _, _, i, j in blocks if tag != "equal" for token in new.tokens[i:j]]
    unknown = [token for token in gone if token in program.unknown_names]
    if unknown:
        return LineChange("unknown_name", old.number, old, new, unknown[0])
    if (kind, becomes) in (("output", "result"), ("result", "output")):
        kind = f"{kind}_for_{becomes}"
    elif kind in ("call", "statement") and becomes in ("update", "assignment", "result", "output") and not gone:
        kind = "discarded"
    elif kind == "update" and becomes == "call" and not come:
        kind = "overwritten"
    elif kind in ("condition", "loop") and {"if", "elif", "else", "while", "for"} & {*gone, *come} and len(gone) <= 1:
        kind = "block_word"
    elif kind == "assignment" and becomes == "update" and name:
        kind = "forgets"
    elif kind == "assignment" and program.variables.get(name) == old.number and _changes_later(program, old, name):
        kind = "start"
    elif (kind in ("assignment", "update") and not name) or kind in ("branch", "jump", "import"):
        kind = "statement"
    detail = _detail(program, gone, come)
    before = old.tokens[: next((i for tag, i, *_ in blocks if tag != "equal"), 0)]
    is_index = any(token == "[" and re.fullmatch(r"\w+", owner) for owner, token in itertools.pairwise(before))
    if detail in ("number", "arithmetic") and is_index and before.count("[") > before.count("]"):
        detail = "position"
    elif detail == "brackets" and "[" in come and not re.fullmatch(r"\w+", "".join(before[-1:])):
        detail = "type"  # A list is wanted, where there is a lone value or a tuple.
    return LineChange(kind, old.number, old, new, name, detail)


def _changes_later(program: ParsedProgram, first: CodeLine, name: str) -> bool:
    later = (line for line in program.listing.lines if line.number > first.number and line.depth > first.depth)
    return any(_target(program, line) == name for line in later)


def _detail(program: ParsedProgram, gone: Sequence[str], come: Sequence[str]) -> str:
    both = {*gone, *come}
    words = both - set("()[],")
    if not words:
        return "brackets" if both - {","} else ""
    if words <= _CONVERSIONS:
        return "type"
    if any(token.startswith('"') for token in gone) and come and not any(token.startswith('"') for token in come):
        return "fixed_text" if program.variables.keys() & set(re.findall(r"\w+", " ".join(come))) else ""
    if gone and come and all(re.match(r"[fF]?[\"`]", token) for token in words):
        return "text"
    if words <= _ARITHMETIC | _UPDATES or (words & _ARITHMETIC and all(each.isdigit() for each in words - _ARITHMETIC)):
        return "arithmetic"
    if len(gone) != 1 or len(come) != 1:
        return ""
    if all(re.fullmatch(r"[\d.]+", token) for token in both):
        return "number"
    if both <= program.variables.keys():
        return "variable"
    return ""
