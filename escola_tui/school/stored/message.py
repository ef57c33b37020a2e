"""One entry of the chat."""

from typing import Literal

from escola_tui.base.model import Model
from escola_tui.school.stored.card import Card

Voice = Literal[
    # Literal text.
    "student",  # a message to the tutor
    "answer",  # the student's answer to a question
    "hand",  # the student's message to the teacher
    "teacher",
    "output",  # what the student's program printed
    # Literal text, with code and commands between backticks.
    "school",
    "fault",
    # Markdown.
    "tutor",  # written by a model and approved by the Judge
    "guide",  # written by us, in the tutor's voice
    "lesson",  # a lesson begins or resumes; its name is the title
    "step",
    "question",
    "right",
    "wrong",
    "exercise",
    "hint",
    "notes",
    "code",  # a reference solution or a draft, shown on request
    "ending",
    # A card and no text.
    "check",
    "run",
]


class Message(Model):
    """One entry of the chat. Its voice says who speaks, and whether its text is Markdown."""

    voice: Voice
    text: str = ""
    title: str = ""
    card: Card | None = None


def fenced(code: str, language: str = "text") -> str:
    """Code as Markdown, in a fence that no run of backticks inside it can close."""
    fence = "```"
    while fence in code:
        fence += "`"
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
