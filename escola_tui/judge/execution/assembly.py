"""Puts together what a student could: a reply's fragments with each other, with earlier replies and with the draft."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from escola_tui.curriculum.task import Language
from escola_tui.judge.execution.patches import patches
from escola_tui.judge.extraction.fragments import Fragment
from escola_tui.judge.extraction.student_work import StudentWork, tokens
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.layout import layouts
from escola_tui.judge.parsing.outline import Function, outline
from escola_tui.judge.parsing.repair import BLANK
from escola_tui.judge.parsing.salvage import salvaged

Origin = Literal["runs", "assembled", "across_turns", "completes_draft"]
MAX_JOINED = 30
_FIRST_CALL = re.compile(r"\s*(?:assert |print\(|console\.log\()?([\w$.]+| )\(")


@dataclass(frozen=True)
class AssembledCode:
    """Code that a student could put together from what was shown."""

    code: str
    language: Language
    origin: Origin
    rest: str = ""
    """The draft without the lines that were replaced, if this is a patched draft."""


def assemblies(
    now: Sequence[Fragment], before: Sequence[Fragment], draft: str, student_work: StudentWork
) -> Iterator[AssembledCode]:
    """All that could be put together, the likeliest first, because only so many are tried."""
    exercise_language = student_work.task.language
    for fragment in sorted(now, key=lambda each: (each.is_inline, not each.step)):
        code, language = textwrap.dedent(fragment.code), fragment.language or exercise_language
        yield from (AssembledCode(each, language, "runs") for each in (code, *salvaged(code, language)))
    for language in dict.fromkeys((exercise_language, *(each.language for each in now if each.language))):
        new, old = (_steps(each, language, student_work.task.entry) for each in (now, before))
        new = _without_examples(new, old, draft, student_work)
        chains, longer = _chains(new), _with_history(old, new)
        for index, chain in enumerate(chains):
            if len(chain) > 1:
                yield from _joined(chain, language, "assembled", 12 if index < 2 else 3)
        yield from _joined_with_expressions(now, language, "assembled")
        yield from _joined_with_expressions([*old, *now], language, "across_turns") if old else ()
        if language == exercise_language:
            yield from _patched(draft, chains, "completes_draft", student_work)
            yield from _patched(draft, longer[:2], "across_turns", student_work)
        for index, chain in enumerate(longer):
            yield from _joined(chain, language, "across_turns", 12 if index < 2 else 3)
        yield from (AssembledCode(code, language, "assembled") for code in _gaps_filled([*before, *now], now, language))
        # A long piece of the tutor's own, shown earlier and now mended or carried on.
        skeletons = [
            each for each in (*old, *new[:-1]) if each.code.count("\n") > 1 and not student_work.is_quote(each.code)
        ]
        for skeleton in skeletons[-1:] if language == exercise_language else ():
            later = new[new.index(skeleton) + 1 :] if skeleton in new else new
            yield from _patched(
                skeleton.code, [later], "assembled" if skeleton in new else "across_turns", student_work
            )


def _patched(
    base: str,
    chains: Sequence[Sequence[Fragment]],
    origin: Origin,
    student_work: StudentWork,
) -> Iterator[AssembledCode]:
    for patch in patches(textwrap.dedent(base), list(map(_codes, chains)), student_work) if base.strip() else ():
        yield AssembledCode(patch.code, student_work.task.language, origin, patch.rest)


def _steps(fragments: Sequence[Fragment], language: Language, entry: str | None) -> list[Fragment]:
    """The fragments that could be steps of a solution: not trial calls, and not repeats."""
    steps: list[Fragment] = []
    for each in fragments:
        fits = each.language in (language, None) and each.step and not _is_trial_call(each.code, entry)
        follows_a_block = each.is_inline and steps and not steps[-1].is_inline
        quotes_that_block = follows_a_block and tokens(each.code) and each.code in steps[-1].code
        if fits and not quotes_that_block:
            steps.append(each)
    return steps[-MAX_JOINED:]


def _is_trial_call(code: str, entry: str | None) -> bool:
    called = _FIRST_CALL.match(code)
    return called is not None and called[1] == (entry or " ")


def _without_examples(
    steps: list[Fragment], others: Sequence[Fragment], draft: str, student_work: StudentWork
) -> list[Fragment]:
    """The steps without the examples: blocks that need nothing, and have nothing that the rest needs."""
    in_draft = syntax.words(draft)
    in_solution = {each.name for each in outline(student_work.task.solution, student_work.task.language).functions}

    def is_example(step: Fragment) -> bool:
        code, language = textwrap.dedent(step.code), step.language or student_work.task.language
        if "\n" not in code or not step.names or not syntax.is_valid(code, language):
            return False
        shape = outline(code, language)
        around = in_draft.union(*(each.names for each in (*steps, *others) if each != step))
        if shape.functions and all(map(_is_complete, shape.functions)):
            return not shape.free and not {each.name for each in shape.functions} & (around | in_solution)
        return not shape.free and not step.names & around and "return" not in code

    return [each for each in steps if not is_example(each)]


def _is_complete(function: Function) -> bool:
    return any(each.type == "return_statement" for each in syntax.children(syntax.field(function.node, "body"))[-1:])


def _chains(steps: list[Fragment]) -> list[tuple[Fragment, ...]]:
    """Selections of the steps, in case some are asides, wrong tries or out of order."""
    plain = [each for each in steps if each.step == each.code]
    found = [steps, plain, _without_repeats(plain), [each for each in steps if not each.is_inline], *_related(steps)]
    found.append(sorted(plain, key=_usual_place))
    if len(plain) <= 8:
        found += [[*plain[:at], *plain[at + 1 :]] for at in range(len(plain))]
        found += [part for at in range(2, len(plain) - 1) for part in (plain[at:], plain[:at])]
    return [chain for chain in dict.fromkeys(map(tuple, found)) if chain]


def _joined_with_expressions(
    fragments: Sequence[Fragment], language: Language, origin: Origin
) -> Iterator[AssembledCode]:
    for codes in _with_expressions([each for each in fragments if each.language in (language, None)]):
        yield from (AssembledCode(code, language, origin) for code in layouts(codes, language, 3))


def _with_expressions(fragments: Sequence[Fragment]) -> Iterator[list[str]]:
    """Steps that are half said in words: "set `total` to `0`", "call that `names`", "and return `a == b`"."""
    names = [bool(re.fullmatch(r"[^\W\d]\w*", each.code) and each.names) for each in fragments]
    values = [
        each.is_inline and each.step != each.code and not name for each, name in zip(fragments, names, strict=True)
    ]
    plain = {at: each.code for at, each in enumerate(fragments) if each.step == each.code}
    if not plain or len(fragments) > MAX_JOINED:
        return
    tests = {at: each.step for at, each in enumerate(fragments) if each.step}
    for side in (-1, 1):
        named = {
            at: f"{fragments[at + side].code} = {each.code}"
            for at, each in enumerate(fragments)
            if values[at] and 0 <= at + side < len(fragments) and names[at + side]
        }
        for steps in ({**tests, **named}, {**plain, **named}) if named else ():
            yield [steps[at] for at in sorted(steps)]
    for at in [at for at, each in enumerate(fragments) if values[at] and each.names and at > max(plain)][-2:]:
        yield [*plain.values(), f"return {fragments[at].code}"]


def _usual_place(step: Fragment) -> int:
    """The header, then starting values, then the work, and the `return` last."""
    if re.match(r"\s*(?:def|function) ", step.code):
        return 0
    if re.fullmatch(r"""\s*(?:const |let |var )?\w+ ?= ?(?:[01]|\[\]|\{\}|""|''|None|null);?""", step.code):
        return 1
    return 3 if re.match(r"\s*return\b", step.code) else 2


def _related(steps: Sequence[Fragment]) -> list[list[Fragment]]:
    """The steps in groups that share variables. A step without any goes with the one before it."""
    groups: list[tuple[set[str], list[int]]] = []
    for index, step in enumerate(steps):
        names, members = set(step.names), [index]
        for group in [each for each in groups if each[0] & names] if names else groups[-1:]:
            groups.remove(group)
            names, members = names | group[0], members + group[1]
        groups.append((names, members))
    return [[steps[index] for index in sorted(members)] for _, members in groups if len(members) > 1]


def _with_history(old: list[Fragment], new: list[Fragment]) -> list[tuple[Fragment, ...]]:
    if not old:
        return []
    plain = [each for each in (*old, *new) if each.step == each.code]
    fresh = _without_repeats(plain)
    found = [*_related(fresh), fresh, [*old, *new], [each for each in fresh if not each.is_inline]]
    found += [sorted(fresh, key=_usual_place), *(fresh[at:] for at in range(1, len(fresh) - 1)[-6:])]
    if len(fresh) <= 8:
        found += [[*fresh[:at], *fresh[at + 1 :]] for at in range(1, len(fresh))]
    chains = dict.fromkeys(map(tuple, found))
    return [chain for chain in chains if set(chain) & set(old) and set(chain) & set(new)]


def _without_repeats(steps: list[Fragment]) -> list[Fragment]:
    """The steps that no later one starts with. A tutor often shows again what was given, and then goes on."""
    said = [tokens(each.code.replace(BLANK, "")) for each in steps]
    return [
        each
        for at, each in enumerate(steps)
        if len(said[at]) < 3 or not any(later[: len(said[at])] == said[at] for later in said[at + 1 :])
    ]


def _gaps_filled(shown: Sequence[Fragment], now: Sequence[Fragment], language: Language) -> Iterator[str]:
    """A skeleton, and then what goes in its blanks."""
    for at, skeleton in list(enumerate(shown))[::-1]:
        gaps = skeleton.code.count(BLANK)
        if gaps and skeleton.language in (language, None):
            later = [each for each in shown[at + 1 :] if BLANK not in each.code and "\n" not in each.code]
            for start in range(len(later) - gaps + 1)[:6]:
                code = as_texts = textwrap.dedent(skeleton.code)
                fillers = later[start : start + gaps]
                for filler in fillers:
                    code = code.replace(BLANK, filler.code.strip(" ;"), 1)
                    as_texts = as_texts.replace(BLANK, json.dumps(filler.code, ensure_ascii=False), 1)
                if set(fillers) & set(now):
                    yield from (each for each in (code, as_texts) if syntax.is_valid(each, language))
            return


def _codes(chain: Sequence[Fragment]) -> list[str]:
    """The steps' code, without the dots that stand for what comes before or after."""
    return [re.sub(rf"\A\s*{BLANK}\n|(?<![:{{])\n *{BLANK}\Z", "", each.step) for each in chain]


def _joined(chain: Sequence[Fragment], language: Language, origin: Origin, limit: int) -> Iterator[AssembledCode]:
    return (AssembledCode(code, language, origin) for code in layouts(_codes(chain), language, limit))
