"""Reads a line of code in any notation, or a sentence of prose, as the decisions that it makes.

A decision is a short string: an operation (`loop`, `>=`, `append`), a number (`60`), or a word of a message or the
name of a field (`'price`). Names of variables are no decisions.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from escola_tui.base.text import fold
from escola_tui.judge.decisions.vocabulary import (
    decisions_in_token,
    decisions_in_words,
    implied_by_call,
    numbers_in_words,
)

GAP = "___"
"""What is heard where code leaves a blank."""
FIELD = "."
"""The decision to read a field of a record."""

_STRING = r"""(?<!\w)[fr$]?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?!\w)|`[^`]*`)"""
_GAP = "|".join(
    (
        r"_{2,}\d?_*(?!\w)|(?<![\w.])(?<!for )(?<!, )_(?![\w,])",
        r"\?{2,}|(?<![\w)\]])\?(?= *(?:[;:,)\]]|$))",
        r"\.{3}(?![\w\[(])|[□▢❓①-⑨]+|/\*.*?\*/",
        r"(?<![\w<])<[^\W\d][^<>=&|]{0,50}(?<! )>(?!\w)",  # <the limit>
        r"\[[^\W\d]+(?: [^\W\d]+)+\](?<![a-z]\])",  # [THE LIMIT]
    )
)
_SYMBOL = r"\[\]|\{\}|<-|←|:=|->|=>|<<|>>|<>|~=|\+\+|--|&&|\|\||[=!]==?|(?://|\*\*|[-+*/%<>])=?|[=!?\\^×÷\[\]:;.()]"
_CODE_TOKEN = re.compile(rf"(?P<text>{_STRING})|(?P<gap>{_GAP})|(?P<number>\d+(?:\.\d+)?)|(?P<word>\w+)|{_SYMBOL}")
_PROSE_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|\w+|\[\]|\{\}|\"\"|<-|←|[<>=!]==?|[-+*/]=|\+\+|//|[+*/%<>=×÷\[]|(?<!\w)-")
_SPAN = re.compile(r"`[^`]*`")
_PSEUDOCODE = re.compile(
    r"←|<- |\b[A-ZÀ-Ú]{2,} .*\b[a-z]|(?i:\b(?:ent[aã]o|then|recebe|para cada|for each|enquanto)\b )"
)
_HOLE = re.compile(r"[$#]?\{([^{}]*)\}")
_DECIMALS = re.compile(r"[:%][\d,]*\.(\d)l?f")
_COUNTING = re.compile(r"\bfor ?\(?[^;]*?(\w+) ?:?= ?([^;]*); ?\1 ?(?:<=?|>=?)([^;]*);([^)]*)")
_GENERIC = re.compile(r"(?<=\w)<[\w, <>\[\]]*>|#include.*|(?<=\w)\[\](?! =)|\bSystem\.in\b|\bin(?=\.)")
_READS_ALL_INPUT = re.compile(r"readFileSync\((?:0|\"/dev/stdin\")[^)]*\)(?:\.trim\(\))?")
_BEFORE_A_MESSAGE = re.compile(r"(?:input|prompt|Error|require)\($")
_DEFINES = re.compile(r"\b(?:def|function|class|new|raise|except) \w*$")
_KEYWORDS = frozenset(
    "for while if elif elsif unless switch case else return try except catch finally raise throw break continue await "  # noqa: SIM905
    "class del delete and or not in true false none null undefined nil puts echo cout cin mod div".split()
)
# They make no decision: `range` is the loop's, and the others only lead to what follows them.
_SILENT = frozenset("range str string require error valueerror math console process sys fs json tostring main".split())  # noqa: SIM905
_OPERAND = ("word", "number", "text", "gap")


@dataclass
class Clause:
    """A line of code, or a sentence."""

    text: str
    made: list[str] = field(default_factory=list)
    """The decisions that it makes as code, in the one form that all notations share."""
    heard: Counter[str] = field(default_factory=Counter)
    """Those, and all else that its words and symbols may stand for."""
    is_code: bool = False
    code: str = ""
    """A line's code without its comment, or nothing if that comment says something."""
    comment: str = ""

    @property
    def is_question(self) -> bool:
        return self.text.endswith("?") and not self.is_code

    def make(self, *decisions: str) -> None:
        self.made += decisions
        self.hear(*decisions)

    def hear(self, *decisions: str) -> None:
        for each in decisions:
            self.heard[each] += 1


def prose_clause(text: str, human_language: str) -> Clause:
    clause = Clause(text)
    for at, part in enumerate(text.split("`")):
        if at % 2 and not _PSEUDOCODE.search(part):
            _read_code(part, clause)
            if re.fullmatch(r"\.?\w+(?:\.\w+)*(?:\(\))?", part):  # A function that is named is as good as called.
                name = fold(part.strip(".()").split(".")[-1])
                called = decisions_in_token(name) or ((name,) if part.startswith(".") else ())
                clause.make(*(each for each in called if each not in clause.made))
                clause.heard[name] = max(clause.heard[name], 1)
    # A span of pseudocode has words of its own.
    _read_words(_SPAN.sub(lambda span: span[0] if _PSEUDOCODE.search(span[0]) else " _ ", text), clause, human_language)
    return clause


def code_clause(code: str, comment: str = "", human_language: str = "", *, has_words: bool = False) -> Clause:
    """A line of code. In pseudocode (`has_words`), its words count as they do in prose."""
    bare = code if not comment or comment.endswith("?") else ""
    read = _code_alone(code)
    text = f"{code} {comment}".strip()
    clause = Clause(text, read.made.copy(), read.heard.copy(), is_code=True, code=bare, comment=comment)
    remarks = [*(gap.strip("<>/* ") for gap in re.findall(_GAP, code)), comment]
    # A question in a comment leaves the thinking to the student.
    if statements := " ".join(each for each in remarks if not each.endswith("?")):
        _read_words(statements, clause, human_language)
    if has_words:
        words = Clause("")
        _read_words(re.sub(f"{_STRING}|{_GAP}", " ", code), words, human_language)
        clause.heard |= words.heard | Counter(["loop"] if fold(code).startswith("para") else [])
    return clause


@lru_cache(maxsize=512)
def _code_alone(code: str) -> Clause:
    """It is kept, because the solution, the draft and the reply have many lines in common."""
    clause = Clause(code)
    _read_code(code, clause)
    return clause


def _read_words(text: str, clause: Clause, human_language: str) -> None:
    tokens = _PROSE_TOKEN.findall(fold(text).replace("−", "-"))
    for digits in _DECIMALS.findall(text.replace(" .", ":.")):
        clause.hear("decimals", digits)
    clause.hear(*decisions_in_words(tokens, human_language), *numbers_in_words(tokens))
    for token in tokens:
        if token[0].isdigit():
            clause.hear(_number(token))
        elif token[0].isalpha():
            clause.hear(*_as_words(token))
        elif token in ("=", "<-", "←", "[", '""'):
            clause.hear(*{"=": ("=", "=="), "[": ("at",), '""': ('""',)}.get(token, ("=",)))


def _as_words(name: str) -> list[str]:
    """A name as a word, and each of its parts as one."""
    parts = name.split("_") if "_" in name else []
    return [f"'{each}" for each in (name, *parts)]


def _number(token: str) -> str:
    return f"{float(token.replace(',', '.')):g}" if token.isascii() and len(token) < 16 else "0"


def _read_code(code: str, clause: Clause) -> None:
    code = _GENERIC.sub("", code[:400])
    code = _READS_ALL_INPUT.sub("input()", code).replace(".map(Number)", " Number()")
    if counting := _COUNTING.search(code):
        # A counting loop is one decision, however it is written. It may also stand for a `while` and its counter.
        whole = Clause("")
        _read_tokens(counting[0], whole)
        clause.heard += whole.heard - Counter(["loop"])
        step = re.sub(r"\w+\+\+|\+\+\w+|\w+ \+= 1\b", "", counting[4])
        code = f"{code[: counting.start()]} for range({counting[2]}, {counting[3]}, {step}){code[counting.end() :]}"
    if "range(" in code:
        code = re.sub(r"(\brange\()0,", r"\1", code)
        code = re.sub(r"(\brange\([^()]*?) ?\+ ?1(?=[,)])", r"\1", code)
    _read_tokens(code, clause)


def _read_tokens(code: str, clause: Clause) -> None:
    tokens = list(_CODE_TOKEN.finditer(code))
    start = len(clause.made)
    for at, token in enumerate(tokens):
        before = tokens[at - 1] if at else None
        after = tokens[at + 1] if at + 1 < len(tokens) else None
        if token.lastgroup == "text":
            _read_string(token[0], clause, is_message=bool(_BEFORE_A_MESSAGE.search(code, 0, token.start())))
        elif token.lastgroup == "gap":
            clause.hear(GAP)
        elif token.lastgroup == "number":
            clause.make(_number(token[0]))
        elif token.lastgroup == "word":
            _read_name(token, before, after, clause, start)
        else:
            _read_symbol(token, before, after, clause)
    if re.search(r"(?:[^-+*/%<>=!]=|<-|←) ?(?:-?[\d.]+|\[\]|\{\}|\"\"|''|[Tt]rue|[Ff]alse|None|null);?\s*$", code):
        clause.make("=")


def _read_name(
    token: re.Match[str], before: re.Match[str] | None, after: re.Match[str] | None, clause: Clause, start: int
) -> None:
    word = fold(token[0])
    is_member = before is not None and before[0] == "."
    is_called = after is not None and after[0] == "(" and not _DEFINES.search(token.string[: token.start()])
    clause.hear(*_as_words(word))
    if word == "in" and clause.made[start:].count("loop") > len(re.findall(r"\bin\b", token.string[: token.start()])):
        return
    if is_called or is_member:
        clause.hear(*implied_by_call(word))
    elif word == "for" and re.search(r"[\[(] *\S", token.string[: token.start()]):
        clause.hear(*implied_by_call("comprehension"))
    elif re.fullmatch(r"[A-Z][A-Z_\d]*", token[0]) and before and before.lastgroup not in _OPERAND:
        clause.hear(GAP)  # `if t > LIMIT`
    is_a_variable = word in ("throw", "raise", "case", "div") and not (
        after and after.lastgroup in _OPERAND and after[0] not in ("in", "of")
    )
    if (word in _KEYWORDS and not is_a_variable) or (
        decisions_in_token(word) and (is_called or is_member or word == "__init__")
    ):
        clause.make(*decisions_in_token(word))
    elif word not in _SILENT and is_member and is_called:
        clause.make(word)
    elif word not in _SILENT and (is_member or is_called):
        clause.made.append(f"'{word}")
        if is_member:
            clause.make(FIELD)


def _read_symbol(
    token: re.Match[str], before: re.Match[str] | None, after: re.Match[str] | None, clause: Clause
) -> None:
    symbol, rest = token[0], token.string[token.end() :]
    touches = before is not None and before.end() == token.start()
    if symbol == "[" and before and touches and (before.lastgroup in _OPERAND or before[0] in ")]"):
        if after and after.lastgroup != "text" and before[0] != "argv":
            clause.make("slice" if re.match(r"[^\[\]]*:", rest) else "at")
        elif after and after.lastgroup == "text":
            clause.make(FIELD)
    elif symbol == "=":
        clause.hear("=", "==")
    elif symbol in ("<-", "←", ":="):
        clause.hear("=")
    elif symbol == "+" and "text" in (before and before.lastgroup, after and after.lastgroup):
        clause.hear("+")  # Joining texts is one more way to write a message.
    elif symbol == "-" and after and after.lastgroup == "number" and not _ends_operand(before):
        clause.hear("-")
    elif symbol == "<<" or (symbol == "[]" and rest.startswith(" = ")):
        clause.hear("append")
    elif symbol != "?" or ":" in rest:
        clause.make(*decisions_in_token(symbol))


def _ends_operand(token: re.Match[str] | None) -> bool:
    return token is not None and (token[0] in ")]" or (token.lastgroup in _OPERAND and token[0] not in _KEYWORDS))


def _read_string(literal: str, clause: Clause, *, is_message: bool) -> None:
    inside = literal.lstrip("fr$")[1:-1]
    for digits in _DECIMALS.findall(inside):
        clause.make("decimals", digits)
    if literal[0] in "f$`" or "#{" in inside:
        for hole in _HOLE.findall(inside):
            _read_tokens(re.sub(r":[^\]:]*$", "", hole) if literal[0] == "f" else hole, clause)
        inside = _HOLE.sub(" ", inside)
    words = re.findall(r"[^\W_]+", fold(re.sub(r"\\[nt]|%[\d.]*l?[dfs]", " ", inside)))
    clause.hear(*(f"'{word}" for word in words))
    if re.search(_GAP, inside) and not words:
        clause.hear(GAP)
    if len(literal) == 2:
        clause.make('""')
    elif words and not is_message and words[0] not in ("utf8", "utf"):
        clause.made.append(f"'{max(words, key=len)}")
