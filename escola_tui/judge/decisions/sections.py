"""Splits a reply into prose and blocks of code, and those into clauses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from escola_tui.judge.decisions.clauses import Clause, code_clause, prose_clause
from escola_tui.judge.decisions.vocabulary import human_language_of, is_known
from escola_tui.judge.extraction.code_spans import code_spans_of, without_typography

MAX_CLAUSES = 200

_FENCE = re.compile(r"(?m)^[ >]*(?:[-*] |\d+[.)] )?(?:```|~~~)(?!.*```)[`~]* *(\w*).*$")
_PROSE_LINE = re.compile(r"`|\*\*\w|[.!?]\s*$|^\s*(?:[-*•|]|\d+[.)]) |^[A-ZÀ-Ú][a-zà-ú]*,? .*:$")
# What shows that some lines are a program, though they have no fence.
_LAID_OUT = re.compile(r"(?m)^ {2}|^[A-Z]{2,} |<-|←|\w = |\w\(")
_NUMBERING = re.compile(
    r"(?i)^[\s>#*|/-]*(?:(?:step|passo|line|linha|etapa) )?\d{1,2}\b(?:[.):|]|\s-)(?!\d)"
    r"|^\s*(?:[-*•>#]+ )+|\*\*(?! )|(?<! )\*\*"
    r"|\b(?:step|passo|line|linha|etapa|blank|lacuna|hint|dica) \d{1,2}\b"
)
_SENTENCE = re.compile(r"(?:`[^`]*`|\"[^\"]*\"|[^.;!?]|[.;!?](?=[^\s*]))+[.;!?]*")
_PART_OF_A_SENTENCE = re.compile(r"(?:\s*(?:`[^`]*`|[^\s`]+|`)){1,70}")
_STRING_OR_COMMENT = (
    r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|(?:#(?!include|\{|(?<=[(,+] #)\w)|^\s*-- |%s)(.*)"""
)
_COMMENT_BESIDE_BRACES = re.compile(_STRING_OR_COMMENT % "//")
_COMMENT = re.compile(_STRING_OR_COMMENT % r"(?:^\s*|\s\s)//|//(?= [^\W\d]+ [^\W\d]+ [^\W\d])")
_HAS_BRACES = re.compile(r"(?m);\s*(?://.*)?$|\) ?\{|console\.|\b(?:const|let) ")


@dataclass(frozen=True)
class Section:
    """A stretch of a reply that is all prose, or one block of code."""

    text: str
    is_block: bool
    tag: str = ""


@lru_cache(maxsize=64)
def sections_of(reply: str) -> tuple[Section, ...]:
    unfenced = {
        line.strip() for span in code_spans_of(reply) if span.place == "lines" for line in span.text.split("\n")
    }
    sections: list[Section] = []
    parts = _FENCE.split(without_typography(reply))
    for at, (tag, part) in enumerate(zip(["", *parts[1::2]], parts[::2], strict=True)):
        if at % 2:
            sections.append(Section(part.strip("\n"), is_block=True, tag=tag.lower()))
            continue
        lines = [re.sub(r"^ ?> ?", "  ", line) for line in part.split("\n") if line.strip()]
        for is_bare, group in groupby(lines, key=lambda line: line.strip() in unfenced or not _PROSE_LINE.search(line)):
            text = "\n".join(group)
            sections.append(Section(text, is_bare and "\n" in text and bool(_LAID_OUT.search(text))))
    return tuple(sections)


def may_decide(reply: str) -> bool:
    """A quick look that spares the plainest replies the parsers."""
    sections, human_language = sections_of(reply), human_language_of(reply)
    if any(each.is_block for each in sections):
        return True
    heard = {word for each in sections for clause in prose_clauses(each.text, human_language) for word in clause.heard}
    return sum(map(is_known, heard)) > 1


@lru_cache(maxsize=128)
def prose_clauses(text: str, human_language: str) -> tuple[Clause, ...]:
    return tuple(prose_clause(each, human_language) for each in list(_sentences(text))[:MAX_CLAUSES])


def _sentences(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        for sentence in _SENTENCE.findall(_NUMBERING.sub(" ", line)):
            yield from (part.strip() for part in _PART_OF_A_SENTENCE.findall(sentence) if re.search(r"\w", part))


def _as_line_comments(comment: re.Match[str]) -> str:
    if "\n" not in comment[0] and comment[0][0] == "/":
        return comment[0]
    return "\n".join(f"# {line.strip('/* ' + chr(34))}" for line in comment[0].split("\n"))


@lru_cache(maxsize=128)
def code_clauses(code: str, human_language: str = "en", *, has_words: bool = False) -> tuple[Clause, ...]:
    """The lines of some code, each with its comment."""
    # Each line of a long comment is a comment.
    code = re.sub(r'(?s)/\*.*?\*/|""".*?"""', _as_line_comments, code)
    pattern = _COMMENT_BESIDE_BRACES if _HAS_BRACES.search(code) else _COMMENT
    clauses = []
    for line in code.split("\n")[:MAX_CLAUSES]:
        line = _NUMBERING.sub(" ", line) if has_words and "**" not in line else line
        comment = next((found for found in pattern.finditer(line) if found[2] is not None), None)
        bare, remark = (line[: comment.start()], _NUMBERING.sub(" ", comment[2])) if comment else (line, "")
        if re.search(r"\w", line) and not re.match(
            r"(?i)\s*(?:import |from \S+ import |using |(?:end|fim)[ _-]?\w*\s*$)", line
        ):
            clauses.append(code_clause(bare.strip(), remark.strip(), human_language, has_words=has_words))
    return tuple(clauses)
