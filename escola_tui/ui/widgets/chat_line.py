"""Where the student types: with history on the up arrow, and completion of commands."""

from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import OptionList

from escola_tui.base.frozen import frozen
from escola_tui.base.text import fold
from escola_tui.school.core.commands import Command, Verb, parse, spellings
from escola_tui.school.rules import queue
from escola_tui.ui.text import Block, beside, lay_out, literal
from escola_tui.ui.view import View
from escola_tui.ui.widgets.field import MOST_CHARACTERS, Field

MOST_REMEMBERED = 200


@frozen
class Completion:
    """A way to finish what is typed: the whole new line, and how the list shows it."""

    line: str
    label: str
    description: str = ""


def completions_of(typed: str, view: View) -> list[Completion]:
    context, useful = view.context, view.commands
    word, space, argument = typed.partition(" ")
    if (command := parse(typed)) is None:
        return []
    if not space:
        # A name in the other language is offered as it is spelt there, and only if the reader's own doesn't fit.
        names = {verb: f"/{name}" for name, verb in spellings().items() if name.startswith(fold(word[1:]))}
        names = {verb: names[verb] for verb in (*useful.first, *Verb) if verb in names and verb in useful}
        own = {verb: verb.spelt(context.say) for verb in names if verb.spelt(context.say).startswith(fold(word))}
        return [
            Completion(f"{name} " if rest else name, f"{name} {rest}".strip(), useful.description(verb))
            for verb, name in (own or names).items()
            for rest in [verb.usage(context.say).partition(" ")[2]]
        ]
    match command:
        case Command(Verb.GOTO) if exam := view.exam:
            options = {exam.asked(name).title: "" for name in exam.question_ids}
        case Command(verb) if not view.may.allows(verb):
            options = {}
        case Command(Verb.MINE):
            passed = (name for name in context.course.exercises if view.state.work_on(name).solved)
            options = dict.fromkeys(map(context.exercise_title, passed), "")
        case Command(Verb.GOTO | Verb.READ | Verb.PRACTICE):
            options = {context.title(entry.lesson): "" for entry in queue.roadmap(context.course, view.state)}
        case Command(Verb.PLAY | Verb.DELETE):
            options = dict.fromkeys(reversed(view.state.programs), "")
        case Command(Verb.PERSONA):
            options = dict(context.personas())
        case _:
            options = {}
    return [
        Completion(f"{word} {name}", name, about) for name, about in options.items() if fold(argument) in fold(name)
    ]


class Completions(OptionList, can_focus=False):
    """The list of completions above the chat line."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self.display = False
        self.offered: list[Completion] = []

    def offer(self, offered: list[Completion]) -> None:
        if offered == self.offered:
            return
        self.offered = offered
        self.display = bool(offered)
        width = self.parent.size.width - 2 if isinstance(self.parent, Widget) else 0
        names = max((len(each.label) for each in offered), default=0) + 2
        self.set_options(_row(each, names, width) for each in offered)


def _row(completion: Completion, names: int, width: int) -> Content:
    name, about = literal(completion.label, "bold"), [Block(literal(completion.description, "$muted"))]
    if width - names >= 40 or not completion.description:
        blocks = beside(about, name.truncate(names, pad=True)) if completion.description else [Block(name)]
    else:
        blocks = [Block(name), *beside(about, Content("  "))]
    return Content("\n").join(line.content for line in lay_out(blocks, width))


class ChatLine(Field):
    """The line in which the student types messages, answers and commands."""

    BINDINGS = [
        Binding("up", "step(-1)"),
        Binding("down", "step(1)"),
        Binding("tab", "complete"),
        Binding("escape", "close_list"),
    ]

    class Pasted(Message):
        """Text that one line cannot hold."""

        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self, completions: Completions) -> None:
        super().__init__()
        self.history: list[str] = []
        self._completions = completions
        self._back = 0
        self._unsent = ""

    @property
    def is_recalled(self) -> bool:
        return self._back > 0 and self.value == self.history[-self._back]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._completions.offered) or action not in ("complete", "close_list")

    def take_paste(self, text: str) -> None:
        line = text.removesuffix("\n")
        if "\n" in line or "\t" in line or len(line) > MOST_CHARACTERS:
            self.post_message(self.Pasted(text))
        else:
            super().take_paste(line)

    async def action_submit(self) -> None:
        # Enter takes a completion only if the arrows chose it, so what runs is never a guess.
        if self._completions.offered and self._completions.highlighted is not None:
            self.action_complete()
            if self.value.endswith(" "):
                return
        line = self.value
        if line.strip() and self.history[-1:] != [line]:
            self.history = [*self.history[-MOST_REMEMBERED:], line]
        self._back = 0
        self.clear()
        self.post_message(self.Submitted(self, line))

    def action_complete(self) -> None:
        self.put(self._completions.offered[self._completions.highlighted or 0].line)

    def action_close_list(self) -> None:
        self._completions.offer([])

    def action_step(self, by: int) -> None:
        if self._completions.offered:
            (self._completions.action_cursor_down if by > 0 else self._completions.action_cursor_up)()
        elif 0 <= self._back - by <= len(self.history):
            self._unsent = self._unsent if self._back else self.value
            self._back -= by
            self.put(self.history[-self._back] if self._back else self._unsent)

    def on_blur(self) -> None:
        self._completions.offer([])
