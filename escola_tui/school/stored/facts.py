"""What the log holds: things already decided. Every fact's kind and fields are part of the stored format.

The facts of study are declared by format, and are all imported from here. Those of a class are in `class_facts`.
"""

from typing import Annotated

from pydantic import Field

from escola_tui.school.stored import directives
from escola_tui.school.stored import format_1_facts as format_1
from escola_tui.school.stored import format_2_facts as format_2
from escola_tui.school.stored.class_facts import ClassFact, CommentAnswered, ExamDraftSaved, ExamTimeNoted
from escola_tui.school.stored.format_1_facts import *  # noqa: F403
from escola_tui.school.stored.format_2_facts import *  # noqa: F403
from escola_tui.school.stored.message import Message

Fact = Annotated[format_1.Format1Fact | format_2.Format2Fact | ClassFact, Field(discriminator="kind")]


def format_of(fact: Fact) -> int:
    """The oldest format whose readers know all that a fact holds."""
    match fact:
        case format_1.Recovered():
            return fact.state.format
        case format_1.Obeyed():
            return directives.format_of(fact.directive)
        case _:
            return 1 if isinstance(fact, format_1.Format1Fact) else 2


def autosave_key(fact: Fact) -> tuple[str, ...] | None:
    """What a fact saves, if a later one of the same writer with the same key makes it needless."""
    match fact:
        case format_1.DraftSaved():
            return "draft", fact.exercise
        case format_2.ProgramSaved():
            return "program", fact.name
        case format_2.FileKept():
            return "file", fact.folder, fact.name
        case ExamDraftSaved():
            return "answer", fact.sitting, fact.question
        case ExamTimeNoted():
            return "time", fact.sitting
        case _:
            return None


def message_of(fact: Fact) -> Message | None:
    """What the chat shows for a fact, live and when it is read back from the log."""
    match fact:
        case format_1.Said():
            return fact.message
        case format_1.Checked():
            return Message(voice="check", card=fact.card)
        case format_1.HandRaised() | CommentAnswered():
            return Message(voice="hand", text=fact.text)
        case _:
            return None
