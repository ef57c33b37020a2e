"""`step` decides: from a state and an input, the facts to record and the effects to carry out."""

from dataclasses import dataclass, replace

from escola_tui.school import job_results, long_text
from escola_tui.school.core import commands
from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Command, Unknown, Verb
from escola_tui.school.core.effects import CancelDiagnosis, Effect, FeedProgram
from escola_tui.school.core.input_state import Drafting, Idle, InputState, Request, Running, Waiting
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.exam import answers, attendance, clock, exam_inputs
from escola_tui.school.rules import (
    actions,
    conversation,
    distress,
    extra_practice,
    flow,
    guards,
    ladder,
    pages,
    practice,
    programs,
    questions,
    running,
    teacher,
)
from escola_tui.school.rules.coursework import ceiling, homework, pastes
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import Place, State
from escola_tui.school.tutoring import greetings, speaking_up, understanding


@dataclass(frozen=True)
class Decision:
    """What one step decided: facts to record, then effects to carry out, and the next input mode."""

    facts: tuple[f.Fact, ...]
    effects: tuple[Effect, ...]
    input_state: InputState


def step(context: StepContext, state: State, input_state: InputState, event: i.Input) -> Decision:
    """Decide what an input means. Pure: nothing is written, and no clock is read."""
    builder = StepBuilder(context, state, input_state)
    if isinstance(event, i.AnswerEdited):
        answers.take_edit(builder, event)
    attendance.keep_time(builder)
    teacher.follow_class(builder)
    if isinstance(event, i.Directed) and teacher.comes_first(event.directive):
        teacher.obey(builder, event.directive)
    attendance.settle(builder)

    if builder.state.exam or state.exam or (input_state.place and input_state.place.phase == "exam"):
        _step_in_exam(builder, event, state)
    else:
        _step_in_course(builder, event, input_state.place or state.place)
        attendance.settle(builder)
        attendance.show_changes(builder, None)
    if builder.state.place != state.place or builder.input_state.program != input_state.program:
        builder.input_state = replace(builder.input_state, last_run=None)
    return Decision(
        tuple(builder.facts), tuple(builder.effects), replace(builder.input_state, place=builder.state.place)
    )


def _step_in_course(builder: StepBuilder, event: i.Input, shown: Place) -> None:
    context, state, input_state = builder.context, builder.state, builder.input_state
    # The log may have moved under us, and no rule should meet a lesson that the course has lost.
    flow.settle(builder)
    _drop_stale_job(builder, shown, input_state)
    if shown != state.place and not isinstance(event, i.Directed):
        builder.tell("school.moved_elsewhere")
        actions.show(builder)
    before, input_state = builder.state, builder.input_state

    if isinstance(event, i.Opened):
        _resume(builder)
        greetings.greet(builder, is_back=state.placement_done and event.last_seen is not None)
    elif not distress.intercepts(builder, event):
        _handle(builder, event)
    speaking_up.consider(builder, event)
    questions.go_on_after_question(builder)
    flow.settle(builder)
    _drop_stale_job(builder, before.place, input_state)
    while _has_new_evidence(builder, before) and (tag := guards.earned(context, builder.state)):
        before = builder.state
        conversation.close(builder, tag)
        flow.settle(builder)
    if any(isinstance(fact, f.LessonDone) for fact in builder.facts):
        greetings.ask_likes(builder)


def _step_in_exam(builder: StepBuilder, event: i.Input, found: State) -> None:
    """Take an input in an exam, or the first one after it."""
    # At a launch nothing is on show, and an exam that has ended meanwhile must still be told of.
    has_ended = found.exam and not builder.state.exam
    attendance.show_changes(builder, builder.input_state.place or (found.place if has_ended else None))
    shown, is_on = builder.state.place, builder.state.exam is not None
    if not is_on:
        _return_to_course(builder)
    if distress.intercepts(builder, event):
        return
    # What was meant for the exam must not land in the lesson.
    if is_on or isinstance(builder.input_state.mode, Drafting) or not _is_about_the_work(event):
        _handle(builder, event)
    if is_on:
        attendance.settle(builder)
        attendance.show_changes(builder, shown)
        if sitting := builder.state.exam:
            clock.note_and_warn(builder, sitting)
        else:
            _return_to_course(builder)


def _is_about_the_work(event: i.Input) -> bool:
    command = commands.parse(event.line) if isinstance(event, i.Typed) else event
    is_elsewhere = isinstance(command, Command) and command.verb in (Verb.EXIT, Verb.TEACHER, Verb.TALK)
    return isinstance(event, i.Typed | Command | i.Drafted | i.TextPasted) and not is_elsewhere


def _return_to_course(builder: StepBuilder) -> None:
    place = builder.state.place
    flow.settle(builder)
    if questions.awaits_experience(builder.context, builder.state, builder.input_state):
        greetings.greet(builder, is_back=False)
    elif builder.state.place == place and pages.in_view(builder.context, builder.state):
        actions.show(builder)


def _handle(builder: StepBuilder, event: i.Input) -> None:
    """Pass an input to the rule that takes it in the present mode."""
    if (sitting := builder.state.exam) and exam_inputs.takes(builder, sitting, event):
        return
    match event, builder.input_state.mode:
        case i.Opened() | i.Refreshed() | i.Tick() | i.AnswerEdited(), _:
            pass
        case i.TextPasted(text), _:
            pastes.note(builder, text)
        case i.Edited(exercise, code), _:
            practice.save_draft(builder, exercise, code)
        case i.ProgramEdited(name, code), _:
            programs.save(builder, name, code)
        case i.ExampleChosen(code), _:
            programs.play_with(builder, code)
        case i.PuzzleTried(code), _:
            actions.try_puzzle(builder, code)
        case i.FilesLeft() as left, _:
            running.keep_files(builder, left)
        case i.DiagnosisReady(diagnosis), _:
            ladder.keep_diagnosis(builder, diagnosis)
        case i.DraftFound(exercise, code), _:
            practice.offer_other_draft(builder, exercise, code)
        case i.ProgramFound(name, code), _:
            programs.keep_other_version(builder, name, code)
        case i.Directed(directive), _:
            teacher.obey(builder, directive)
        case i.Escaped(), _:
            _escape(builder)
        case i.TerminalClosed(), Drafting(overflowed=False) as drafting if drafting.text.strip():
            long_text.keep_unfinished(builder, drafting)
        case i.TerminalClosed(), _:
            builder.rest()

        case i.Typed(line), Drafting() if (ending := commands.parse(line)) in (Command(Verb.END), Command(Verb.CANCEL)):
            assert isinstance(ending, Command)
            _handle(builder, ending)
        case i.Typed(line), Drafting() as drafting:
            long_text.add_line(builder, drafting, line)
        case Command(Verb.END), Drafting() as drafting:
            long_text.finish(builder, drafting)
        case Command(Verb.CANCEL), Drafting():
            _escape(builder)
        case Command(), Drafting():
            pass
        case i.Drafted(text, to), mode:
            if to == "editor":
                pastes.note(builder, text)
            target = mode.exercise if isinstance(mode, Drafting) else builder.context.open_exercise(builder.state)
            long_text.finish(builder, Drafting("message" if to == "tutor" else "code", target, text))

        case i.Typed(line), Running("run", None) if not isinstance(commands.parse(line), Command):
            builder.effects.append(FeedProgram(line))
        case Command(Verb.END), Running("run", None):
            builder.effects.append(FeedProgram(None))
        case Command(Verb.CANCEL), Running() | Waiting():
            _escape(builder)

        case i.Typed(line), _:
            _read_line(builder, line)
        case Command() as command, _:
            actions.obey(builder, command)

        case result, Waiting(request) | Running(_, request) if _is_awaited(builder, result):
            retry = builder.input_state.retry
            builder.rest()
            builder.keep_for_retry(retry)
            job_results.take_result(builder, result, request)
        case i.Replied(tokens=tokens), _ if tokens:
            builder.record(f.TokensSpent(day=builder.context.today, tokens=tokens))


def _is_awaited(builder: StepBuilder, event: i.Input) -> bool:
    return isinstance(event, i.Result) and event.ticket == builder.input_state.ticket


def _read_line(builder: StepBuilder, line: str) -> None:
    """Take a typed line as a command, an answer or a message."""
    match commands.parse(line):
        case Command() as command:
            _handle(builder, command)
        case Unknown(typed, meant):
            key = "school.unknown_command_meant" if meant else "school.unknown_command"
            # Not `tell`, which would name a key in place of the command that was meant.
            builder.show(Message(voice="school", text=builder.say(key, typed=typed, meant=meant)))
        case None if line.strip():
            understanding.read(builder, line)


def _escape(builder: StepBuilder) -> None:
    if isinstance(builder.input_state.mode, Drafting) and not builder.context.full_screen:
        builder.tell("school.nothing_sent")
    if isinstance(builder.input_state.mode, Idle | Running):
        builder.effects.append(CancelDiagnosis())
    builder.interrupt()


def _resume(builder: StepBuilder) -> None:
    stop = builder.state.stop
    if stop and not (stop.explained or stop.answered or stop.detour or stop.steps_shown > 1):
        # A lesson that has barely begun is still the gap between two lessons.
        flow.offer_review(builder)
    if not builder.state.extra:
        extra_practice.offer_added(builder)
    homework.remind(builder)
    if builder.context.full_screen and ceiling.is_reached(builder.context, builder.state):
        ceiling.remind(builder)
    if builder.state.unanswered:
        builder.keep_for_retry(Request("message"))


def _drop_stale_job(builder: StepBuilder, before: Place, input_state: InputState) -> None:
    """End the running job if the student has moved: its result must not land in another lesson or exercise."""
    if before != builder.state.place:
        if before.exercise and before.exercise != builder.state.exercise:
            builder.effects.append(CancelDiagnosis())
        if builder.input_state.ticket == input_state.ticket and isinstance(input_state.mode, Waiting | Running):
            builder.interrupt()
        if before.lesson != builder.state.lesson:
            builder.keep_for_retry(None)


def _has_new_evidence(builder: StepBuilder, before: State) -> bool:
    """Whether a closing tag is earned that wasn't before, and the tutor isn't already about to hear of it."""
    mode = builder.input_state.mode
    if isinstance(mode, Waiting | Running) and mode.request and mode.request.tools_used:
        return False
    earlier = guards.earned(builder.context, before), before.lesson
    return earlier != (guards.earned(builder.context, builder.state), builder.state.lesson)
