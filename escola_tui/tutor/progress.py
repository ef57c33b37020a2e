"""What the student may be told while a reply is on its way."""

from dataclasses import dataclass
from typing import Literal

from escola_tui.base.translator import Translator

Part = Literal["message", "code", "exercise", "result"]


@dataclass(frozen=True)
class PromptCut:
    """A part of the student's work that did not go into the prompt whole. The sizes are in characters."""

    part: Part
    sent: int
    length: int

    def sentence(self, say: Translator) -> str:
        return say(f"tutor.cut_{self.part}", sent=self.sent, length=self.length)


@dataclass(frozen=True)
class Progress:
    """How far a reply has come. It never holds the text, which nobody may see before the Judge has."""

    characters: int = 0
    retry_in: int | None = None
    waiting_for: Literal["model", "reasoning", "keyring"] | None = None  # set once the wait is long
    waited: int = 0  # seconds
    cuts: tuple[PromptCut, ...] = ()  # reported once, before the request

    def status(self, say: Translator) -> str:
        """A short line on what is being waited for. Empty unless the wait is long."""
        match self.waiting_for:
            case "model":
                return say("tutor.waiting_for_model", seconds=self.waited)
            case "reasoning":
                return say("tutor.waiting_for_reasoning", seconds=self.waited)
            case "keyring":
                return say("tutor.waiting_for_keyring")
        return ""
