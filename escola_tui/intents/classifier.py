"""What a message asks for."""

from typing import cast, get_args

from escola_tui.curriculum.course import Course
from escola_tui.intents import distress, glossary, model, wording
from escola_tui.school.core.meaning import Intent, Meaning, Tone

_READ = 400
"""Characters from each end of a message: the request stands before or after what was pasted."""
_SURE_ENOUGH = 0.3
"""Below this chance the school would rather search the notes than act on a guess."""


def understand(course: Course, locale: str, text: str) -> Meaning:
    if distress.is_distress(text):
        return Meaning("distress")
    if len(text) > 2 * _READ:
        text = f"{text[:_READ]}\n{text[-_READ:]}"
    plain = wording.plain(text)
    never = wording.says(plain, "experience", "never")
    intent = _likeliest(plain)
    if intent == "concept_question":
        return glossary.answer(course, locale, text)
    return Meaning(intent, has_programmed=_has_programmed(plain, never), never_programmed=never, tone=_tone(plain))


def _likeliest(plain: str) -> Intent:
    chances = model.chances(distress.without_harmless(plain))
    del chances["distress"]
    best = max(chances, key=chances.__getitem__)
    return cast(Intent, best) if chances[best] >= _SURE_ENOUGH * sum(chances.values()) else "other"


def _has_programmed(plain: str, never: bool) -> bool | None:
    if never or wording.says(plain, "experience", "no"):
        return False
    return True if wording.says(plain, "experience", "yes") else None


def _tone(plain: str) -> Tone | None:
    without_idioms = distress.without_harmless(plain)
    return next((tone for tone in get_args(Tone) if wording.says(without_idioms, "tones", tone)), None)
