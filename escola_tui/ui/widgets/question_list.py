"""What the roadmap's pane lists during an exam: the questions, and the way to hand in."""

from textual.content import Content

from escola_tui.base.frozen import frozen
from escola_tui.base.translator import Translator
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.exam.paper_pages import AnswerStatus, status_of
from escola_tui.school.stored.sitting import Sitting
from escola_tui.ui.text import Block, beside, lay_out, literal

_MARKS: dict[AnswerStatus, tuple[str, str]] = {
    "untouched": ("○", "$muted"),
    "written": ("◐", "$primary"),
    "passing": ("✔", "$success"),
}


@frozen
class ExamRow:
    """One row, with the commands that choosing it gives."""

    mark: tuple[str, str]
    title: str
    legend: str
    commands: tuple[Command, ...]
    is_open: bool = False

    def prompt(self, width: int) -> Content:
        title = Block(literal(self.title, "bold" if self.is_open else ""))
        lines = lay_out(beside([title], literal(f"{self.mark[0]} ", self.mark[1])), width)
        return Content("\n").join(line.content for line in lines)


def exam_rows(exam: Sitting, say: Translator) -> list[ExamRow]:
    rows = []
    for number, name in enumerate(exam.question_ids, 1):
        status, is_open = status_of(exam, name), name == exam.open_question
        title = f"{number}. {exam.asked(name).title}{' ◂' if is_open else ''}"
        legend = f"{say(f'sitting.status_{status}')}\n{say('sitting.open_question')}"
        commands = Command(Verb.GOTO, str(number)), Command(Verb.CODE)
        rows.append(ExamRow(_MARKS[status], title, legend, commands, is_open))
    hand_in = ExamRow(("→", "$accent"), say("sitting.hand_in"), say("sitting.asks_first"), (Command(Verb.HAND_IN),))
    return [*rows, hand_in]


def answered(exam: Sitting) -> tuple[int, int]:
    """Count the questions that have an answer, and all of them."""
    return sum(status_of(exam, name) != "untouched" for name in exam.question_ids), len(exam.question_ids)
