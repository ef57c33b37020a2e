"""Code as a list of statements' lines, which can be rearranged and written back with its layout and comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from escola_tui.curriculum.task import Language
from escola_tui.diagnosis.source.dialects import DIALECTS

_CLOSERS = frozenset("})],")


class CodeLine(NamedTuple):
    """A line that says something. A Python statement that runs over several lines is one."""

    number: int
    depth: int
    tokens: tuple[str, ...]
    """Blind to spacing, semicolons and the style of quotes."""
    text: str
    indent: str | None
    """As it was written; None for a line that is new or has moved."""
    above: str = ""
    """The blank lines and comments before it."""
    remark: str = ""
    """The comment at its end."""

    @property
    def only_closes(self) -> bool:
        return _CLOSERS.issuperset(self.tokens)

    def at_depth(self, depth: int) -> "CodeLine":
        return self._replace(depth=depth, indent=None)


@dataclass(frozen=True)
class ProgramLines:
    """A program's lines, and what is needed to write others in the same manner."""

    language: Language
    lines: tuple[CodeLine, ...]
    tail: str
    unit: str
    is_balanced: bool

    def written(self, lines: Sequence[CodeLine]) -> str:
        """The program with these lines in place of its own."""
        parts = [
            f"{line.above}{indent}{line.text}{line.remark}"
            for line, indent in zip(lines, self.indents(lines), strict=True)
        ]
        return "\n".join(parts) + self.tail

    def indents(self, lines: Sequence[CodeLine]) -> list[str]:
        """The indentation of each line. A block takes it from the first of its lines that has not moved."""
        levels: list[str] = []
        found = []
        for at, line in enumerate(lines):
            del levels[line.depth + 1 :]
            while len(levels) <= line.depth:
                own = _own_indent(lines[at:], len(levels))
                if not levels:
                    levels.append("")
                elif len(own) > len(levels[-1]) and own.startswith(levels[-1]):
                    levels.append(own)
                else:
                    levels.append(levels[-1] + self.unit)
            is_free = DIALECTS[self.language].has_braces
            found.append(line.indent if is_free and line.indent is not None else levels[line.depth])
        return found

    def block_end(self, at: int) -> int:
        """The index after the statement that starts at this one, with its blocks and its `else`."""
        depth = self.lines[at].depth
        for end in range(at + 1, len(self.lines)):
            line = self.lines[end]
            if line.depth < depth or (line.depth == depth and not carries_on(line)):
                return end
        return len(self.lines)


def carries_on(line: CodeLine) -> bool:
    """Whether the line belongs to the statement before it."""
    return line.tokens[0] in ("else", "elif", "except", "finally", "catch", "}", ")", "]", "{", ".")


def _own_indent(lines: Sequence[CodeLine], depth: int) -> str:
    for line in lines:
        if line.depth < depth:
            break
        if line.depth == depth and line.indent is not None:
            return line.indent
    return ""


@lru_cache(maxsize=256)
def listing_of(code: str, language: Language) -> ProgramLines:
    dialect = DIALECTS[language]
    spans, is_balanced = _spans(code, language, join=not dialect.has_braces)
    if not is_balanced and not dialect.has_braces:
        spans, _ = _spans(code, language, join=False)
    lines: list[CodeLine] = []
    widths: list[int] = [0]
    position = nesting = counted = 0
    number = 1
    for start, end, tokens in spans:
        begins = max(code.rfind("\n", 0, start) + 1, position)
        ends = found if (found := code.find("\n", end)) >= 0 else len(code)
        text = code[begins:end].lstrip()
        indent = code[begins : end - len(text)]
        if dialect.has_braces:
            depth = max(nesting - 1 if tokens[0] == "}" else nesting, 0)
            nesting += tokens.count("{") - tokens.count("}")
        else:
            width = len(indent.expandtabs(8))
            widths = [*(each for each in widths if each < width), width]
            depth = len(widths) - 1
        number, counted = number + code.count("\n", counted, start), start
        lines.append(CodeLine(number, depth, tokens, text, indent, code[position:begins], code[end:ends]))
        position = ends + 1
    unit = next((line.indent for line in lines if line.depth == 1 and line.indent), dialect.unit)
    tail = code[position - 1 :] if lines else f"\n{code}"
    return ProgramLines(language, tuple(lines), tail, unit, is_balanced)


def _spans(code: str, language: Language, *, join: bool) -> tuple[list[tuple[int, int, tuple[str, ...]]], bool]:
    """Where each line's code starts and ends, with its tokens; and whether the brackets add up."""
    spans = []
    tokens: list[str] = []
    start = end = open_brackets = 0
    for match in DIALECTS[language].token.finditer(code + "\n"):
        token = match[0]
        if token == "\n" or (match["comment"] and "\n" in token):
            if tokens and not (join and open_brackets > 0):
                spans.append((start, end, tuple(each for each in tokens if each != ";") or (";",)))
                tokens = []
        elif not match["comment"] and token != "\\\n":
            if not tokens:
                start = match.start()
            end = match.end()
            tokens.append(token.replace("'", '"'))
            if token in ("(", "[", "{"):
                open_brackets += 1
            elif token in (")", "]", "}"):
                open_brackets -= 1
    return spans, open_brackets == 0 and not tokens
