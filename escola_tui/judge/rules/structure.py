"""The rules of form: a reply is not empty, not cut off, not looping and not too long."""

import re
from collections import Counter

from escola_tui.curriculum.files import ReplyLimits
from escola_tui.judge.verdict import Blocked

_FENCE = re.compile(r"(?m)^[ \t>]*(?:(?:[-*]|\d{1,3}[.)]) +)?(`{3,}(?=[^`\n]*$)|~{3,})(.*)$")

# How many times a stretch must repeat, and how many characters the repeats must fill. A program's output may repeat.
_PROSE_LOOP = (4, 120)
_CODE_LOOP = (12, 800)


def oversize(reply: str, limits: ReplyLimits) -> Blocked | None:
    """Blocks a raw reply that is too long, before any work is spent on it."""
    if len(reply) > limits.reply_characters:
        return _blocked("too_long", f"{len(reply)} > {limits.reply_characters}")
    return None


def malformed(prose: str, limits: ReplyLimits) -> Blocked | None:
    words, blocks, is_open = _split(prose)
    if len(blocks) > limits.reply_code_blocks:
        return _blocked("too_many_blocks", f"{len(blocks)} > {limits.reply_code_blocks}")
    if is_open:
        return _blocked("cut_off", prose[-80:])
    if not re.search(r"[^\s`~*_#>.…\u200b-\u200f-]", words + "".join(blocks)):
        return _blocked("empty", prose[:80])
    repeated = _loop(words, *_PROSE_LOOP) or _repeated_sentence(words) or _loop("\n".join(blocks), *_CODE_LOOP)
    return _blocked("looping", repeated[:200]) if repeated else None


def _blocked(rule: str, evidence: str) -> Blocked:
    return Blocked(rule, evidence, kind="structure")


def _split(prose: str) -> tuple[str, list[str], bool]:
    """The text outside fences, the text inside each, and whether the last is left open."""
    outside, blocks, opening, position = [], [], "", 0
    for fence in _FENCE.finditer(prose):
        if not opening:
            outside.append(prose[position : fence.start()])
            opening, position = fence[1], fence.end()
        elif fence[1].startswith(opening) and not fence[2].strip():
            blocks.append(prose[position : fence.start()])
            opening, position = "", fence.end()
    rest = prose[position:]
    if opening:
        blocks.append(rest)
    return "\n".join([*outside, "" if opening else rest]), blocks, bool(opening) and opening not in rest


def _loop(text: str, times: int, characters: int) -> str:
    """A stretch of words that comes again and again with nothing in between. A list's numbers make no difference."""
    if repeat := re.search(r"(\w.{0,11}?)\1{99}", text):
        return repeat[1]
    text = re.sub(r"(?m)^ *(?:\d+[.)] |\|.*)", "", text)
    words = re.findall(r"\w+", text.lower())
    last_seen: dict[tuple[str, ...], int] = {}
    periods: Counter[int] = Counter()
    for at, three in enumerate(zip(words, words[1:], words[2:], strict=False)):
        if three in last_seen:
            periods[at - last_seen[three]] += 1
        last_seen[three] = at
    for period, _ in periods.most_common(4):
        run = 0
        for at in range(period, len(words)):
            run = run + 1 if words[at] == words[at - period] else 0
            if run >= (times - 1) * period and run % period == 0:
                stretch = " ".join(words[at - period + 1 : at + 1])
                if (len(stretch) + 1) * (run // period + 1) >= characters:
                    return stretch
    return ""


def _repeated_sentence(text: str) -> str:
    """Sentences that keep coming back, in any order, until they are most of the reply."""
    sentences = Counter(each.strip().lower() for each in re.split(r"[.!?]\s|\n", text + " ") if len(each) > 20)
    repeated = sum(len(sentence) * (count - 1) for sentence, count in sentences.items() if count > 2)
    return sentences.most_common(1)[0][0] if repeated > max(0.6 * len(text), 150) else ""
