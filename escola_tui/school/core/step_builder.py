"""Collects the facts and effects of one `step`."""

import zlib
from dataclasses import replace

from escola_tui.school.core.effects import CancelJob, Effect, Job, Tell
from escola_tui.school.core.examples import examples_of
from escola_tui.school.core.input_state import (
    FailedCase,
    Idle,
    InputState,
    MissedQuestion,
    Mode,
    Request,
    Running,
    Waiting,
)
from escola_tui.school.core.permissions import Permissions, permissions
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message, Voice
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import State


class StepBuilder:
    """What a rule works on. It sees the result of each fact at once, and nothing leaves before the step ends."""

    def __init__(self, context: StepContext, state: State, input_state: InputState) -> None:
        self.context = context
        self.course = context.course
        self.say = context.say
        self.state = state
        self.input_state = input_state
        self.facts: list[f.Fact] = []
        self.effects: list[Effect] = []
        self.waits_for_class = False
        """This step has already dealt with the student's reaching the class's pace."""
        self.closed_a_question = False

    @property
    def may(self) -> Permissions:
        """What help is allowed in the state as it now stands."""
        return permissions(self.context, self.state)

    def record(self, fact: f.Fact) -> None:
        """Add a fact, apply it, and show its message if it has one."""
        self.facts.append(fact)
        self.state = apply(self.state, fact)
        if message := f.message_of(fact):
            self.show(message)

    def speak(self, voice: Voice, text: str, title: str = "", *, in_context: bool = False) -> None:
        """Add a message to the chat and to the log."""
        self.record(f.Said(message=Message(voice=voice, text=text, title=title), in_context=in_context))

    def tell(self, key: str, /, **values: object) -> None:
        """Add a sentence of the school to the chat, and not to the log."""
        self.show(Message(voice="school", text=self.context.naming_keys(self.say(key, **values))))

    def show(self, message: Message) -> None:
        """Add a message to the chat, and not to the log."""
        self.effects.append(Tell(message))
        examples = examples_of(message, self.course.file.language)
        if examples or message.voice == "lesson":
            self.input_state = replace(self.input_state, examples=examples)

    def switch(self, mode: Mode, job: Job | None = None) -> None:
        """Enter a mode, ending the job of the one before. A tutor's turn that is cut short is kept for a retry."""
        retry = self.input_state.retry
        if isinstance(before := self.input_state.mode, Waiting | Running):
            self.effects.append(CancelJob())
            if before.request and before.request.occasion != "unasked":
                retry = Request(before.request.occasion, tool_results=before.request.tool_results)
        self.input_state = replace(self.input_state, mode=mode, ticket=self.input_state.ticket + 1, retry=retry)
        if job:
            self.effects.append(job)

    def interrupt(self) -> None:
        """Go idle, and say what that cuts short, so that the student doesn't go on waiting for it."""
        match self.input_state.mode:
            case Waiting(Request(occasion="message" | "tool_result")):
                self.tell("school.reply_cancelled")
            case Running("check"):
                self.tell("school.check_stopped")
            case Running("diagnosis"):
                self.tell("ladder.stopped")
            case Running():
                self.tell("school.stopped")
        self.rest()

    def rest(self) -> None:
        """Go idle, ending any job without a word."""
        if not isinstance(self.input_state.mode, Idle):
            self.switch(Idle())

    def keep_for_retry(self, request: Request | None) -> None:
        self.input_state = replace(self.input_state, retry=request)

    def start(self, mode: Running, job: Job) -> None:
        """Run the student's code. Replacing another run needs no word; cutting a reply short does."""
        if isinstance(self.input_state.mode, Waiting):
            self.interrupt()
        self.switch(mode, job)

    def offer_to_step(self, what: MissedQuestion | FailedCase | None) -> None:
        self.input_state = replace(self.input_state, to_step=what)

    def new_seed(self, purpose: str) -> int:
        """A number above 0 that differs from one moment and one purpose to the next."""
        return zlib.crc32(f"{self.context.now.isoformat()} {purpose}".encode(errors="replace")) % 1_000_000 + 1
