"""When the tutor speaks unasked. It is rare, holds nobody up, and never counts as help with the exercise.

That last holds because the model is not shown the open exercise or its draft, and the authored remarks are not about
them either.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.input_state import Idle, InputState, MissedQuestion, Prompting, Request
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import conversation, guards, pages
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import FAILURES_TO_DEFER

QUIET_TIME = timedelta(minutes=10)
"""The least time between two remarks."""
LONG_SILENCE = timedelta(minutes=6)
LONG_ABSENCE = timedelta(days=3)


def silence_is_long(input_state: InputState, now: datetime) -> bool:
    """Whether a `Tick` would now mean something."""
    return input_state.active_at is not None and now - input_state.active_at >= LONG_SILENCE


def consider(builder: StepBuilder, event: i.Input) -> None:
    """Speak, if what just happened calls for it."""
    now = builder.context.now
    was_silent = isinstance(event, i.Tick) and silence_is_long(builder.input_state, now)
    if was_silent or isinstance(event, i.FromStudent | i.Opened):
        builder.input_state = replace(builder.input_state, active_at=None if was_silent else now)
    if not _may_speak(builder):
        return
    lesson, exercise = builder.state.lesson_in_view, builder.context.open_exercise(builder.state)
    match event:
        case i.CheckEnded(passed=True) if _just_recorded(builder, f.Passed) and not _just_recorded(
            builder, f.ReviewEnded
        ):
            # At a lesson's end a model gets its closing turn, and makes the remark there.
            if not (builder.context.model_teaches(builder.state) and guards.earned(builder.context, builder.state)):
                _speak(builder, "pass", event.remark, event.code)
        case i.CheckEnded(passed=False) if (
            lesson and _just_recorded(builder, f.Checked) and not _just_recorded(builder, f.Injected)
        ):
            _after_failure(builder, lesson, event)
        case i.Tick() if was_silent and lesson and exercise and not builder.state.work_on(exercise).solved:
            key = builder.context.key_or_command(Verb.STUCK)
            _speak(builder, "silence", builder.say("tutoring.silence", key=key))
        case i.Opened(last_seen) if last_seen and now - last_seen >= LONG_ABSENCE and lesson:
            _speak(builder, "return", _with_analogy(builder, lesson, "tutoring.after_days"))
        case _ if lesson and _just_recorded(builder, f.QuestionAnswered):
            if isinstance(missed := builder.input_state.to_step, MissedQuestion):
                _speak(
                    builder, "wrong_prediction", _with_analogy(builder, lesson, "tutoring.mispredicted"), missed.code
                )


def _may_speak(builder: StepBuilder) -> bool:
    input_state = builder.input_state
    spoke_lately = input_state.spoke_at and abs(builder.context.now - input_state.spoke_at) < QUIET_TIME
    is_busy = not isinstance(input_state.mode, Idle) or input_state.retry or input_state.program is not None
    is_wanted = builder.context.speaks_up and builder.may.ask and not builder.state.quiet
    return is_wanted and not (spoke_lately or is_busy)


def _after_failure(builder: StepBuilder, lesson: str, check: i.CheckEnded) -> None:
    latest = builder.state.failures[-2:]
    is_an_error = check.card.line is not None
    if builder.state.work_on(check.exercise).failed % FAILURES_TO_DEFER == 0:
        _speak(builder, "failures", _with_analogy(builder, lesson, "tutoring.failures"))
    elif is_an_error and len(latest) == 2 and latest[0] == latest[1]:
        key = builder.context.key_or_command(Verb.TRACE)
        _speak(
            builder,
            "same_error",
            builder.say("tutoring.same_error", line=check.card.line, key=key),
            check.card.headline,
        )


def _speak(builder: StepBuilder, prompting: Prompting, authored: str, about: str = "") -> None:
    if builder.context.model_teaches(builder.state):
        conversation.ask(builder, Request("unasked", prompting=prompting, about=about, otherwise=authored))
    elif authored:
        builder.speak("guide", authored)
    else:
        return
    builder.input_state = replace(builder.input_state, spoke_at=builder.context.now)


def _with_analogy(builder: StepBuilder, lesson: str, key: str) -> str:
    analogy = pages.analogy(builder.context, lesson)
    return f"{builder.say(key)} {analogy}" if analogy else ""


def _just_recorded(builder: StepBuilder, kind: type) -> bool:
    return any(isinstance(fact, kind) for fact in builder.facts)
