"""What a student's message asks for, as local code reads it."""

from typing import Literal

from escola_tui.base.frozen import frozen

Intent = Literal[
    "distress",
    "confused",
    "wants_hint",
    "why_error",
    "wants_example",
    "wants_answer",
    "go_on",
    "frustrated",
    "concept_question",
    "other",
]
Tone = Literal["greeting", "thanks", "joking", "self_doubt"]


@frozen
class Meaning:
    """A message's intent and, for a question about a concept, its answer."""

    intent: Intent = "other"
    lesson: str | None = None
    """The lesson that answers the question, from the whole course."""
    term: str = ""
    definition: str = ""
    """From the glossary, in Markdown. Empty if it has no entry for the question."""
    has_programmed: bool | None = None
    """What the message says to "have you programmed before?", if it can be read as an answer to that."""
    never_programmed: bool = False
    """It says in so many words that the student has never programmed. A bare "no" doesn't."""
    tone: Tone | None = None
    """What a human would answer first, beside the intent."""
