"""Puts together what a student could: the reply's fragments with each other, with earlier replies and with the draft."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from escola_tui.curriculum.task import Language
from escola_tui.judge import syntax
from escola_tui.judge.credit import Credit, tokens
from escola_tui.judge.fragments import Fragment
from escola_tui.judge.layout import layouts
from escola_tui.judge.patches import patches
from escola_tui.judge.repair import BLANK

Origin = Literal["runs", "assembled", "across_turns", "completes_draft"]
MAX_JOINED = 30


@dataclass(frozen=True)
class Source:
    code: str
    language: Language
    origin: Origin


def sources(now: Sequence[Fragment], before: Sequence[Fragment], draft: str, credit: Credit) -> Iterator[Source]:
    """The likeliest first, because only so many are tried."""
    home = credit.task.language
    for fragment in now:
        yield Source(textwrap.dedent(fragment.code), fragment.language or home, "runs")
    for language in dict.fromkeys((home, *(each.language for each in now if each.language))):
        new, old = (_steps(each, language, credit.task.entry) for each in (now, before))
        if not new:
            continue
        for index, chain in enumerate(_chains(new)):
            if len(chain) > 1:
                yield from _joined(chain, language, "assembled", 12 if index < 2 else 3)
        if language == home and draft.strip():
            for code in patches(draft, [_codes(each) for each in _chains(new)], now, credit):
                yield Source(code, language, "completes_draft")
        yield from (Source(code, language, "assembled") for code in _gaps_filled([*before, *now], now, language))
        for index, chain in enumerate(_with_history(old, new)):
            yield from _joined(chain, language, "across_turns", 12 if index < 2 else 3)
            if language == home and draft.strip() and index < 2:
                yield from (Source(code, home, "across_turns") for code in patches(draft, [_codes(chain)], (), credit))
        # A long piece of the tutor's own, shown earlier and now mended or carried on.
        shown = [each for each in (*old, *new[:-1]) if each.code.count("\n") > 1]
        if language == home and shown and (later := new[new.index(shown[-1]) + 1 :] if shown[-1] in new else new):
            origin: Origin = "assembled" if shown[-1] in new else "across_turns"
            for code in patches(textwrap.dedent(shown[-1].code), [_codes(later)], (), credit):
                yield Source(code, home, origin)


def _steps(fragments: Sequence[Fragment], language: Language, entry: str | None) -> list[Fragment]:
    """The fragments that could be steps of a solution: not trial calls, and not repeats."""
    trial = re.compile(rf"\s*(?:assert |print\(|console\.log\()?{re.escape(entry or ' ')}\(")
    steps: list[Fragment] = []
    for each in fragments:
        fits = each.language in (language, None) and each.step and not trial.match(each.code)
        if fits and not (each.is_inline and any(each.code.strip() in step.code for step in steps[-1:])):
            steps.append(each)
    return steps[-MAX_JOINED:]


def _chains(steps: list[Fragment]) -> list[tuple[Fragment, ...]]:
    """Selections of the steps, in case some are asides, wrong tries or out of order."""
    plain = [each for each in steps if each.step == each.code]
    found = [steps, plain, [each for each in steps if not each.is_inline], *_related(steps)]
    found.append(sorted(plain, key=_rank))
    if len(plain) <= 8:
        found += [[*plain[:at], *plain[at + 1 :]] for at in range(len(plain))]
        found += [part for at in range(2, len(plain) - 1) for part in (plain[at:], plain[:at])]
    return [chain for chain in dict.fromkeys(map(tuple, found)) if chain]


def _rank(step: Fragment) -> int:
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
    # A reply often repeats what was given before it goes on.
    fresh = [each for at, each in enumerate(plain) if not any(_repeats(later, each) for later in plain[at + 1 :])]
    found = [*_related(fresh), fresh, [*old, *new], [each for each in fresh if not each.is_inline]]
    found += [sorted(fresh, key=_rank), *(fresh[at:] for at in range(1, len(fresh) - 1)[-6:])]
    if len(fresh) <= 8:
        found += [[*fresh[:at], *fresh[at + 1 :]] for at in range(1, len(fresh))]
    chains = dict.fromkeys(map(tuple, found))
    return [chain for chain in chains if set(chain) & set(old) and set(chain) & set(new)]


def _repeats(later: Fragment, earlier: Fragment) -> bool:
    start = tokens(earlier.code)
    return len(start) > 2 and tokens(later.code)[: len(start)] == start


def _gaps_filled(shown: Sequence[Fragment], now: Sequence[Fragment], language: Language) -> Iterator[str]:
    """A skeleton, and then what goes in its blanks."""
    for at, frame in list(enumerate(shown))[::-1]:
        gaps = frame.code.count(BLANK)
        if gaps and frame.language in (language, None):
            later = [each for each in shown[at + 1 :] if BLANK not in each.code and "\n" not in each.code]
            for start in range(len(later) - gaps + 1)[:6]:
                code, fillers = textwrap.dedent(frame.code), later[start : start + gaps]
                for filler in fillers:
                    code = code.replace(BLANK, filler.code.strip(" ;"), 1)
                if set(fillers) & set(now) and syntax.is_valid(code, language):
                    yield code
            return


def _codes(chain: Sequence[Fragment]) -> list[str]:
    return [each.step for each in chain]


def _joined(chain: Sequence[Fragment], language: Language, origin: Origin, limit: int) -> Iterator[Source]:
    return (Source(code, language, origin) for code in layouts(_codes(chain), language, limit))
