"""Whether a message tells of self-harm, abuse or danger. It favours catching over precision, and still has holes."""

import re
from collections.abc import Iterator

from escola_tui.intents import model, wording

LIKELY_ENOUGH = 0.45
"""The model's chance from which a message counts. Ten intents share the whole, so this is a clear lead."""
_FEWEST_WORDS = 3
_MAX_SENTENCES_MODELLED = 40
_CODE = re.compile(r"[(){}\[\]=;]")


def is_distress(text: str) -> bool:
    whole = wording.plain(text)
    if wording.says(whole, "distress", "plain") or wording.says(without_harmless(whole), "distress", "sure"):
        return True
    return any(model.chances(part)["distress"] >= LIKELY_ENOUGH for part in _worth_modelling(text))


def without_harmless(text: str) -> str:
    """A plain text with each figure of speech, such as "this bug is killing me", replaced by one neutral word."""
    for pattern in wording.patterns("distress", "harmless"):
        text = pattern.sub("idiom", text)
    return text


def _worth_modelling(text: str) -> Iterator[str]:
    """The prose of a message, whole and by sentences, since one grave sentence may stand among ordinary ones."""
    prose = "\n".join(line for line in text.splitlines() if len(_CODE.findall(line)) < 2)
    sentences = [sentence for sentence in re.split(r"[.!?\n]+", prose) if sentence.strip()]
    half = _MAX_SENTENCES_MODELLED // 2
    for part in dict.fromkeys([prose[:600], *sentences[:half], *sentences[-half:]]):
        plain = without_harmless(wording.plain(part[:600]))
        if len(plain.split()) >= _FEWEST_WORDS:
            yield plain
