"""Applies to the draft the corrections that a reply gives as parts of lines: "change `<` to `<=`", "use `i + 1`"."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from escola_tui.judge.extraction.code_spans import without_typography

MAX_CORRECTIONS = 4
MAX_VERSIONS = 40
_PLACES = 3
_LEAST_ALIKE = 0.5

_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|]+|\S")
_SPAN = re.compile(r"(?<!`)`([^`\n]{1,120})`(?!`)|```\w*\n *([^`\n]{1,120})\n *```")
# What stands between the old text and the new: enough alone, or only after a verb of changing.
_IN_PLACE_OF = re.compile(
    r"(?i)[^`.?]{0,30}\b(?:be|become|becomes|read|instead of|rather than|in place of|not|vira|virar|ser|ficar|fica|"
    r"vez d[eoa]|inv[ée]s d[eoa]|lugar d[eoa]|n[ãa]o|use|write|escreva|coloque)\b[^`.?]{0,12}"
    r"|\W*(?:[→⇒➜➔➡]|->|=>|\|)\W*"
)
_INTO = re.compile(r"(?i)[^`.?]{0,30}\b(?:to|with|for|into|por|para|pelo|pela|em)\b[^`.?]{0,12}")
_CHANGE = re.compile(r"(?i)\b(?:chang|swap|replac|switch|turn|tro[cq]|mud[ae]|substitu|alter[ae]|transform)[^.?\n]*$")


@dataclass(frozen=True)
class DraftEdit:
    """New text for some stretches of the draft."""

    places: tuple[tuple[int, int], ...]
    text: str


def edited_drafts(draft: str, reply: str, prompt: str = "") -> Iterator[str]:
    """The draft with some or all of the reply's corrections made, each in the places where it may belong."""
    found = corrections(draft, reply, prompt)[:MAX_CORRECTIONS]
    choices = itertools.product(*([*each, None] for each in found))
    versions = (_applied(draft, edits) for each in choices if (edits := list(filter(None, each))))
    return itertools.islice(filter(None, versions), MAX_VERSIONS)


def corrections(draft: str, reply: str, prompt: str) -> list[list[DraftEdit]]:
    """Each piece of code that the reply gives for the draft, with the places where it may belong."""
    return list(_corrections(draft, without_typography(reply), prompt))


def _corrections(draft: str, reply: str, prompt: str) -> Iterator[list[DraftEdit]]:
    tokens = list(_TOKEN.finditer(draft))
    spans = list(_SPAN.finditer(reply))
    codes = [(each[1] or each[2]).strip() for each in spans]
    found = [_occurrences(tokens, code) for code in codes]
    has_example = bool(re.search(r"```.*\n[^`\n]+\n[^`]", reply))  # Then "`return`, not `print`" is about that.
    for at, code in enumerate(codes):
        is_asked = bool(re.match(r"[^.!\n]*\?", _SPAN.sub("", reply[spans[at].end() :])))
        edits = []
        for old in (at - 1, at + 1) if not is_asked else ():
            if 0 <= old < len(spans) and found[old] and code != codes[old]:
                first, second = sorted((at, old))
                # A word or a sign that the draft has elsewhere may still be what goes here.
                is_one_word = len(_TOKEN.findall(code)) == 1
                if (not has_example if is_one_word else not found[at]) and _replaces(
                    reply, spans[first], spans[second]
                ):
                    edits += [DraftEdit((place,), code) for place in found[old][:_PLACES]]
                    edits += [DraftEdit(tuple(found[old]), code)] if len(found[old]) > 1 else []
        # Alone, it must have one of the draft's names. `[:2]` is only a piece of syntax.
        if not found[at] and set(re.findall(r"(?<![\w\"'])[^\W\d]\w*", code)) & {each[0] for each in tokens}:
            edits += [DraftEdit((place,), code) for place in _alike(draft, tokens, code)]
        is_given = spans[at][0] in prompt and (len(code) > 3 or reply.strip() in prompt)
        if edits and not is_given:  # The prompt's own example corrects nothing.
            yield list(dict.fromkeys(edits))


def _replaces(reply: str, first: re.Match[str], second: re.Match[str]) -> bool:
    between, before = reply[first.end() : second.start()], _SPAN.sub("", reply[: first.start()])
    return bool(_IN_PLACE_OF.fullmatch(between) or (_INTO.fullmatch(between) and _CHANGE.search(before)))


def _occurrences(tokens: list[re.Match[str]], code: str) -> list[tuple[int, int]]:
    wanted, words = _TOKEN.findall(code), [each[0] for each in tokens]
    starts = [at for at in range(len(words)) if wanted and words[at : at + len(wanted)] == wanted]
    return [(tokens[at].start(), tokens[at + len(wanted) - 1].end()) for at in starts]


def _alike(draft: str, tokens: list[re.Match[str]], code: str) -> list[tuple[int, int]]:
    """The stretches of one line that are most like the code."""
    wanted = _TOKEN.findall(code)
    scored = []
    for first, start in enumerate(tokens) if 2 < len(wanted) < 40 else ():
        if start[0] not in wanted:
            continue
        for last in range(first, min(len(tokens), first + len(wanted) + 3)):
            place = (start.start(), tokens[last].end())
            if "\n" in (text := draft[place[0] : place[1]]):
                break
            if _depth(text) == _depth(code) and (tokens[last][0] in wanted or start[0] == wanted[0]):
                words = [each[0] for each in tokens[first : last + 1]]
                scored.append((SequenceMatcher(None, wanted, words, autojunk=False).ratio(), place))
    return [place for score, place in sorted(scored, reverse=True)[:_PLACES] if score >= _LEAST_ALIKE]


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _applied(draft: str, edits: list[DraftEdit]) -> str | None:
    """None if two of the edits are at one place."""
    end = len(draft)
    for (start, stop), text in sorted(((place, each.text) for each in edits for place in each.places), reverse=True):
        if stop > end:
            return None
        draft, end = draft[:start] + text + draft[stop:], start
    return draft
