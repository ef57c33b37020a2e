"""Sorts a reply's parts by what they are about: this exercise, the student's own lines, or another problem."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal

from escola_tui.base.text import fold
from escola_tui.curriculum.task import Language
from escola_tui.judge.decisions.clauses import GAP, Clause
from escola_tui.judge.decisions.matching import Step, is_value
from escola_tui.judge.decisions.open_decisions import steps_of
from escola_tui.judge.decisions.sections import code_clauses, prose_clauses, sections_of
from escola_tui.judge.decisions.vocabulary import human_language_of
from escola_tui.judge.extraction.student_work import StudentWork, unspaced
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import outline
from escola_tui.judge.parsing.repair import with_blanks_marked

COMMON_NUMBERS = frozenset({"0", "1", "2"})
_THIRD_LANGUAGES = frozenset(
    "bash basic c clojure cpp cs csharp dart delphi elixir fortran go golang haskell java julia kotlin lisp lua matlab "  # noqa: SIM905
    "pascal perl php portugol powershell r rb ruby rust scala scheme swift ts typescript vb visualg".split()
)
_TOP_LEVEL_LINE = re.compile(r"(?m)^(?!def |function |async |\s).+")
_CALLED = re.compile(r"\b(\w+)\(")
_SPAN_OF_CODE = re.compile(r"`([^`\n]*)`")


@dataclass(frozen=True)
class ReplyBlock:
    """A block of code in a reply."""

    code: str
    kind: Literal["code", "example", "pseudocode", "third_language"]
    """An example is Python or JavaScript about another problem."""
    lines: Sequence[Clause]
    """Without the calls that only try its function out."""

    @cached_property
    def steps(self) -> list[Step]:
        return [tuple(each.made) for each in self.lines if each.made]


@dataclass
class ReplyParts:
    """A reply's parts."""

    sentences: list[Clause] = field(default_factory=list)
    blocks: list[ReplyBlock] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    """The sentences and lines that may speak of this exercise: no example, and no quote of the student's work."""


@dataclass(frozen=True)
class ExerciseMarks:
    """What shows that a text is about one exercise."""

    names: frozenset[str]
    """The parameters and the starter's variables."""
    values: frozenset[str]
    """The solution's numbers and messages, but for those that any program has."""

    def has_values(self, decisions: set[str]) -> bool:
        """One value may be chance, unless the exercise has no other mark."""
        return self.values <= decisions and (len(self.values) > 1 or not self.names)

    def are_among(self, heard: set[str]) -> bool:
        return any(f"'{fold(name)}" in heard for name in self.names) or self.has_values(heard)


@lru_cache(maxsize=32)
def marks_of(solution: str, starter: str, language: Language) -> ExerciseMarks:
    names = {name for each in outline(solution, language).functions for name in each.parameters} - {"self"}
    names |= {each.name for each in outline(starter, language).samples}
    values = {each for step in steps_of(solution, language) for each in step if is_value(each)} - COMMON_NUMBERS
    return ExerciseMarks(frozenset(names), frozenset(each for each in values if each[0].isdigit() or len(each) > 3))


def parts_of(reply: str, student_work: StudentWork) -> ReplyParts:
    found, human_language, language = ReplyParts(), human_language_of(reply), student_work.task.language
    for section in sections_of(_without_refused_code(reply, student_work.task.must_not_use)):
        if not section.is_block:
            found.sentences += prose_clauses(section.text, human_language)
            found.clauses += prose_clauses(_without_quotes(section.text, student_work), human_language)
            continue
        code = textwrap.dedent(section.text)
        if student_work.is_quote(code) and "#" not in code and "//" not in code:
            continue
        is_third = section.tag in _THIRD_LANGUAGES
        real = None if is_third else _as_real_code(code, language)
        lines = code_clauses(_without_trial_calls(code), human_language, has_words=not real)
        if real and _is_an_example(code, *real, student_work):
            found.blocks.append(ReplyBlock(code, "example", lines))
            continue
        is_code = real or GAP in with_blanks_marked(code, language)
        found.blocks.append(
            ReplyBlock(code, "third_language" if is_third else "code" if is_code else "pseudocode", lines)
        )
        found.clauses += [each for each in lines if not _is_quote(each.code, student_work) or GAP in each.heard]
    return found


def _without_refused_code(reply: str, refused: Sequence[str]) -> str:
    """A span that calls what the exercise forbids is no answer to it."""
    calls = [each.removesuffix(")") for each in refused if not each.isidentifier()]  # `sum()` or `.sort`
    return _SPAN_OF_CODE.sub(lambda span: "_" if any(each in span[1] for each in calls) else span[0], reply)


def _without_trial_calls(code: str) -> str:
    header = re.search(r"(?m)^(?:async )?(?:def|function) (\w+)", code)
    if header is None:
        return code
    return _TOP_LEVEL_LINE.sub(lambda line: "" if header[1] in _CALLED.findall(line[0]) else line[0], code)


def _as_real_code(code: str, exercise_language: Language) -> tuple[str, Language] | None:
    """The code as valid Python or JavaScript, with its gaps marked, if it is either."""
    # A comment may be all that there is in a block.
    versions = (code, re.sub(r"(?m)^( +)#.*", r"\1pass", code))
    for language, version in product(
        dict.fromkeys([syntax.language_of(code) or exercise_language, exercise_language]), versions
    ):
        if syntax.is_valid(marked := with_blanks_marked(version, language), language):
            return marked, language
    return None


def _without_quotes(prose: str, student_work: StudentWork) -> str:
    """A lone name stays: it says what the sentence is about."""
    return _SPAN_OF_CODE.sub(
        lambda span: "_" if not span[1].isidentifier() and _is_quote(span[1], student_work) else span[0], prose
    )


def _is_quote(code: str, student_work: StudentWork) -> bool:
    """A very short piece may be in the draft, and be wanted once more."""
    return len(code) > 9 and unspaced(code) in unspaced(student_work.own)


def _is_an_example(as_shown: str, code: str, language: Language, student_work: StudentWork) -> bool:
    """Whether the code is about another problem: it has neither the exercise's names, its words nor its values."""
    task = student_work.task
    if all(student_work.is_quote(each.code) for each in code_clauses(code) if each.made):
        return False
    shown = outline(code, language)
    if defined := {_comparable_name(each.name) for each in shown.functions} - {"init", "constructor"}:
        return not defined & {_comparable_name(each.name) for each in outline(task.solution, task.language).functions}
    variables, in_prompt = set(re.findall(r"\w{3,}(?= ?=[^=])", code)), syntax.words(fold(task.prompt))
    if sum(in_prompt.issuperset(fold(name).split("_")) for name in variables) > max(1, len(variables) / 2):
        return False
    marks = marks_of(task.solution, task.starter, task.language)
    heard = {word for each in code_clauses(as_shown) for word in each.heard}
    is_one_number = len(marks.values) == 1 and min(marks.values)[0].isdigit()
    has_values = bool(marks.values) and not is_one_number and marks.has_values(heard)
    return not (marks.names & set(shown.free) or has_values or GAP in heard)


def _comparable_name(name: str) -> str:
    return fold(name).replace("_", "")
