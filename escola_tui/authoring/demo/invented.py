"""The invented students, and the question that their teacher wrote for the exam."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import tomli

from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import Exercise
from escola_tui.curriculum.task import Case


@dataclass(frozen=True)
class InventedStudent:
    """An invented student: how far they get, how often they slip, and how today's class ends for them."""

    name: str
    lessons: int
    """Finished over all the meetings."""
    error_rate: float
    ends: Literal["working", "hand", "stuck", "idle", "absent"]
    answer: str | None
    """Which of the answers in `question.toml` they give. None misses the exam."""
    knows: int = 0
    """Lessons that they knew before the course."""


STUDENTS = (
    InventedStudent("Alice Araújo", 7, 0.1, "working", "usual"),
    InventedStudent("Bento Lima", 3, 0.7, "hand", "forgets_a_step"),
    InventedStudent("Cecília Tanaka", 5, 0.2, "working", "short", knows=6),
    InventedStudent("Davi D'Ávila", 2, 0.8, "stuck", "unfinished"),
    InventedStudent("Elis Conceição", 6, 0.4, "working", "unusual"),
    InventedStudent("Fábio Nunes", 3, 0.4, "idle", None),
    InventedStudent("Gabi Rocha", 0, 0, "absent", None),
    InventedStudent("Heitor Müller", 4, 0.5, "hand", "counts_coins_twice"),
    InventedStudent("Íris Okafor", 4, 0.3, "working", "usual", knows=3),
    InventedStudent("João Pedro Sá", 4, 0.6, "stuck", "pasted"),
)
COMMENTED, OVERRIDDEN = "Elis Conceição", "Bento Lima"
_AMOUNTS = (37, 10, 4, 58, 25, 0)


@dataclass(frozen=True)
class DemoQuestion:
    """The teacher's own question, and the ways in which it is answered."""

    exercise: Exercise
    inputs: tuple[str, ...]
    answers: dict[str, str]


def own_question(course: Course, say: Translator) -> DemoQuestion:
    answers = tomli.loads(Path(__file__).with_name("question.toml").read_text(encoding="utf-8"))[course.file.language]
    exercise = Exercise(
        id="change",
        title={say.locale: say("demo.question_title")},
        prompt={say.locale: say("demo.question_prompt")},
        solution=answers["usual"],
        cases=tuple(Case(stdin=f"{n}\n", stdout=f"{n // 10}\n{n % 10 // 5}\n{n % 5}\n") for n in _AMOUNTS),
    )
    return DemoQuestion(exercise, tuple(map(str, _AMOUNTS)), answers)
