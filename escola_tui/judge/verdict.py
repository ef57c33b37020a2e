"""What the Judge is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import Literal

from escola_tui.base.translator import Translator, has
from escola_tui.curriculum.files import ReplyLimits
from escola_tui.curriculum.task import Language, Task
from escola_tui.school.core.approved import Approved


@dataclass(frozen=True)
class Guarded:
    """An unsolved exercise and the student's draft of it."""

    task: Task
    draft: str = ""


@dataclass(frozen=True)
class ReviewContext:
    """All that the Judge knows besides the reply."""

    language: Language
    exercises: tuple[Guarded, ...]
    """The open one first."""
    history: tuple[str, ...] = ()
    """Earlier replies that the student saw, oldest first."""
    student_said: str = ""
    """The student's latest message. Code in it is their own, like the draft."""
    limits: ReplyLimits = field(default_factory=ReplyLimits)
    complete: bool = True
    by_the_author: bool = False
    """Whether the text is a lesson's own. Its last hint may say more than a model may."""


@dataclass(frozen=True)
class Allowed:
    """The verdict that a reply may be shown."""

    reply: Approved
    rule: str
    evidence: str = ""


@dataclass(frozen=True)
class Blocked:
    """The verdict that a reply stays unseen, with the rule and the text that decided it."""

    rule: str
    evidence: str
    exercise: str = ""
    kind: Literal["structure", "solution", "failure"] = "solution"
    """Tells the rewrite what to mend."""


Verdict = Allowed | Blocked


def rule_name(rule: str, say: Translator) -> str:
    """A short phrase for the teacher. A rule from a later Escola is shown by its id."""
    return say(f"judge.rule_{rule}") if has(f"judge.rule_{rule}") else rule
