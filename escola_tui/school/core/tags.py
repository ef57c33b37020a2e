"""The system tags: the only part of a reply that may move the state. Parsing grants nothing; see `guards`."""

import itertools
import re
from typing import Literal

from escola_tui.base.frozen import frozen

Tool = Literal["TESTAR", "EXECUTAR"]
TOOLS: tuple[Tool, ...] = ("TESTAR", "EXECUTAR")


@frozen
class Concluded:
    """A request to close the placement, the explanation or the lesson."""

    what: Literal["NIVELAMENTO_CONCLUIDO", "EXPLICACAO_CONCLUIDA", "LICAO_CONCLUIDA"]

    def __str__(self) -> str:
        return f"[ESTADO_ESCOLA: {self.what}=TRUE]"


@frozen
class Gap:
    """A request to revisit a prerequisite."""

    lesson: str

    def __str__(self) -> str:
        return f"[ESTADO_ESCOLA: LACUNA={self.lesson}]"


@frozen
class ToolCall:
    """A request to check or run the student's draft."""

    name: str

    def __str__(self) -> str:
        return f"[ESTADO_ESCOLA: FERRAMENTA={self.name}]"


@frozen
class DistressFlag:
    """The model's warning that the student may be in danger."""

    def __str__(self) -> str:
        return "[ESTADO_ESCOLA: CUIDADO=TRUE]"


Tag = Concluded | Gap | ToolCall | DistressFlag

PLACEMENT_DONE = Concluded("NIVELAMENTO_CONCLUIDO")
EXPLANATION_DONE = Concluded("EXPLICACAO_CONCLUIDA")
LESSON_DONE = Concluded("LICAO_CONCLUIDA")


@frozen
class Stray:
    """Something that looks like a tag and does not count as one."""

    text: str
    reason: Literal["malformed", "misplaced", "in_code"]


@frozen
class Parsed:
    """A reply, split into what is shown and what is not."""

    prose: str
    tags: tuple[Tag, ...] = ()
    strays: tuple[Stray, ...] = ()


_PLAIN_TAGS: dict[str, Tag] = {str(tag): tag for tag in (PLACEMENT_DONE, EXPLANATION_DONE, LESSON_DONE, DistressFlag())}
_WITH_VALUE = re.compile(r"\[ESTADO_ESCOLA: (LACUNA|FERRAMENTA)=([A-Za-z0-9_-]{1,64})\]")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})(.*)")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200c\u2060]|(?<=[ -~])\u200d")

# Models misspell tags in many ways. The shapes below are wide, but leave `xs[estado]` and `estado = True` alone.
_JOIN = r"(?:\\?_|-|&#95;|&lowbar;)"
_HEAD = rf"(?:estado(?:{_JOIN}da)?{_JOIN}{{0,2}}escola|(?-i:ESTADO\s{{1,3}}(?:DA )?ESCOLA))"
_NAME = rf"(?:nivelamento|explica[cç][aã]o|li[cç][aã]o)(?:{_JOIN}conclu\w{{0,8}}|(?-i: CONCLU\w{{0,8}}))"
_REQUEST = rf"(?:{_NAME}(?: ?[=:] ?\w{{0,12}})?|(?-i:LACUNA|FERRAMENTA) ?= ?[\w-]{{1,64}})"
# After a name, `[estado_inicial:` is a slice.
_OPENING = (
    rf"{_HEAD}|estado escola ?:|(?:(?<![\w\])]\[)|(?-i:(?=E)))estado{_JOIN}\w{{1,24}} ?:|{_REQUEST}"
    r"|(?-i:(?:LACUNA|FERRAMENTA) ?:|[A-Z_]{4,24}: ?[A-Z_]{4,32} ?=(?!=))"
)
# Compiled at first use, which is after the first frame.
_LOOKALIKE = (
    rf"(?im)(?:\\?[\[［【]{{1,2}}[\s*_`]{{0,3}}(?:{_OPENING})"
    r"(?:[^\[\]］】]{0,120}[\]］】]{1,2}|[^\[\]\n]{0,120}))"
    rf"|(?:[<({{] ?)?(?:(?<![^\W_]){_HEAD}(?![^\W_])|(?-i:ESTADO_ESCOLA))"
    r"(?: ?[:=] ?[\w\\-]{0,40}(?: ?= ?[\w-]{0,64})?)?[\]>)}]?"
    rf"|\b(?-i:(?=[A-Z]{{2}})){_REQUEST}\]?"
    r"|(?-i:[A-Z]{0,12}_CONCLUID[AO]=\w{0,12}|(?:LACUNA|FERRAMENTA)=(?![\"'])[\w-]{0,64})\]?"
    r"|(?-i:\[ESTADO_?[A-Z]{0,6}|(?<![\w\])])\[E(?:S(?:T(?:AD?)?)?)?)[ \t]*$"
)
_MAX_PASSES = 6
_HOLE = "\0"
_EMPTIED = re.compile(rf"(?m)^[ \t>*_`-]*{_HOLE}[{_HOLE} \t*_`.]*(?:\n|\Z)|(\*\*|`){_HOLE}\1|{_HOLE}")


def exact(line: str) -> Tag | None:
    """The tag that a line is, if it is exactly one."""
    if match := _WITH_VALUE.fullmatch(line):
        return Gap(match[2]) if match[1] == "LACUNA" else ToolCall(match[2])
    return _PLAIN_TAGS.get(line)


def parse(reply: str) -> Parsed:
    """Split a complete reply into the prose to show, the tags that close it, and what only looks like a tag."""
    lines = reply.replace(_HOLE, "").rstrip().split("\n")
    fenced = _fenced(lines)
    tags: list[Tag] = []
    while lines and not fenced[len(lines) - 1]:
        last = lines[-1].rstrip()
        # Four spaces or a tab would make the line a Markdown code block.
        if tag := exact(re.sub(r"^ {1,3}", "", last)):
            tags.append(tag)
        elif last:
            break
        lines.pop()
    prose, strays = _without_lookalikes("\n".join(lines))
    return Parsed(prose, tuple(reversed(tags)), strays)


def flags_distress(reply: str) -> bool:
    """Whether a raw reply holds the distress tag anywhere, even misspelt. Missing it costs more than a false alarm."""
    return re.search(r"(?i)estado.{0,6}escola\W{0,4}cuidado(?!\W{0,3}false)|\bCUIDADO ?= ?TRUE\]", reply) is not None


def is_tool_call(text: str) -> bool:
    """Whether a text is exactly one allow-listed tool tag and nothing else."""
    tag = exact(text.strip())
    return isinstance(tag, ToolCall) and tag.name in TOOLS


def _without_lookalikes(text: str) -> tuple[str, tuple[Stray, ...]]:
    text = _INVISIBLE.sub("", text)
    strays: list[Stray] = []
    # Cutting one look-alike out can join the halves of another.
    for passes in itertools.count():
        if not (matches := list(re.finditer(_LOOKALIKE, text))):
            break
        if passes >= _MAX_PASSES:
            # No honest reply nests them so deep, and peeling them one by one would take minutes.
            text = text[: max(0, text.rfind("\n", 0, matches[0].start()))]
            continue
        fenced, line, position = _fenced(text.split("\n")), 0, 0
        for match in matches:
            line, position = line + text.count("\n", position, match.start()), match.start()
            if exact(match[0]) is None:
                strays.append(Stray(match[0], "malformed"))
            else:
                strays.append(Stray(match[0], "in_code" if fenced[line] else "misplaced"))
        text = _EMPTIED.sub("", re.sub(_LOOKALIKE, _HOLE, text))
    return text.strip("\n").rstrip(), tuple(strays)


def _fenced(lines: list[str]) -> list[bool]:
    """For each line, whether it stands inside a code fence."""
    inside, opening = [], ""
    for line in lines:
        inside.append(bool(opening))
        if match := _FENCE.fullmatch(line):
            if not opening and "`" not in match[2]:
                opening = match[1]
            elif opening and match[1].startswith(opening) and not match[2].strip():
                opening = ""
    return inside
