"""`step` decides: from a state and an input, the facts to record and the effects to carry out."""

from dataclasses import dataclass, replace
from typing import assert_never

from escola_tui.school.core import commands
from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Command, Unknown, Verb
from escola_tui.school.core.effects import Effect, FeedProgram
from escola_tui.school.core.input_state import Desk, Drafting, Request, Running, Waiting
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.core.step_context import Setting
from escola_tui.school.rules import actions, conversation, flow, guards, pages, practice, questions, teacher
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_TEXT_BYTES, too_large
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import Place, State


@dataclass(frozen=True)
class Decision:
    facts: tuple[f.Fact, ...]
    effects: tuple[Effect, ...]
    desk: Desk


def step(setting: Setting, state: State, desk: Desk, event: i.Input) -> Decision:
    turn = Turn(setting, state, desk)
    # The tape may have moved under us, and no rule should meet a lesson that the course has lost.
    flow.settle(turn)
    _drop_stale_job(turn, desk.place or state.place, desk)
    if desk.place not in (None, state.place):
        turn.tell("school.moved_elsewhere")
        actions.show(turn)
    before, desk = turn.state, turn.desk

    _handle(turn, event)
    flow.settle(turn)
    _drop_stale_job(turn, before.place, desk)
    while _has_new_evidence(turn, before) and (tag := guards.earned(setting, turn.state)):
        before = turn.state
        conversation.close(turn, tag)
        flow.settle(turn)
    return Decision(tuple(turn.facts), tuple(turn.effects), replace(turn.desk, place=turn.state.place))


def _handle(turn: Turn, event: i.Input) -> None:
    match event, turn.desk.mode:
        case i.Opened(), _:
            _welcome_back(turn)
        case i.Refreshed(), _:
            pass
        case i.Edited(exercise, code), _:
            practice.save_draft(turn, exercise, code)
        case i.DraftFound(exercise, code), _:
            practice.offer_other_draft(turn, exercise, code)
        case i.Directed(directive), _:
            teacher.obey(turn, directive)
        case i.Escaped(), _:
            _escape(turn)

        case i.Typed(line), Drafting() as drafting:
            _accumulate(turn, drafting, line)
        case Command(Verb.END), Drafting() as drafting:
            _hand_in(turn, drafting)
        case Command(Verb.CANCEL), Drafting():
            _escape(turn)
        case Command(), Drafting():
            pass
        case i.Drafted(text, to), mode:
            target = mode.exercise if isinstance(mode, Drafting) else turn.setting.open_exercise(turn.state)
            _hand_in(turn, Drafting("message" if to == "tutor" else "code", target, text))

        case i.Typed(line), Running("run", None) if not isinstance(commands.parse(line), Command):
            turn.effects.append(FeedProgram(line))
        case Command(Verb.END), Running("run", None):
            turn.effects.append(FeedProgram(None))
        case Command(Verb.CANCEL), Running() | Waiting():
            _escape(turn)

        case i.Typed(line), _:
            _read_line(turn, line)
        case Command() as command, _:
            actions.obey(turn, command)

        case result, Waiting(request) | Running(_, request) if _is_awaited(turn, result):
            retry = turn.desk.retry
            turn.rest()
            turn.keep_for_retry(retry)
            _take_result(turn, result, request)
        case i.Replied(tokens=tokens), _ if tokens:
            turn.record(f.TokensSpent(day=turn.setting.today, tokens=tokens))


def _is_awaited(turn: Turn, event: i.Input) -> bool:
    return isinstance(event, i.Result) and event.ticket == turn.desk.ticket


def _take_result(turn: Turn, result: i.Input, request: Request | None) -> None:
    assert isinstance(result, i.Result)
    match result:
        case i.Replied():
            assert request
            conversation.replied(turn, request, result)
        case i.TutorFailed():
            turn.keep_for_retry(request)
            turn.show(Message(voice="fault", text=result.sentence))
        case i.WorkFailed():
            turn.show(Message(voice="fault", text=result.sentence))
        case i.NotesFound():
            conversation.notes_found(turn, result)
        case i.CheckEnded():
            practice.checked(turn, result, by_tutor=request is not None)
            if request:
                flow.settle(turn)
                conversation.tool_ended(turn, request, result.card.as_text())
        case i.RunEnded():
            if request and result.output:
                turn.speak("output", result.output)
            turn.record(f.Said(message=Message(voice="run", card=result.card)))
            if request:
                conversation.tool_ended(turn, request, f"{result.output}\n{result.card.as_text()}".strip())
        case _:
            assert_never(result)


def _read_line(turn: Turn, line: str) -> None:
    text = line.strip()
    match commands.parse(line), pages.open_question(turn.setting, turn.state):
        case Command() as command, _:
            _handle(turn, command)
        case Unknown(typed, meant), _:
            turn.tell("school.unknown_command_meant" if meant else "school.unknown_command", typed=typed, meant=meant)
        case None, _ if not text:
            pass
        case None, question if question and (text == questions.DONT_KNOW or not text.endswith("?")):
            if too_large(text):
                turn.tell("school.text_too_large", limit=MAX_TEXT_BYTES // 1024)
            else:
                turn.interrupt()
                turn.keep_for_retry(None)
                questions.answer(turn, question, text)
        case None, _ if text == questions.DONT_KNOW:
            actions.obey(turn, Command(Verb.HELP))
        case _:
            conversation.send(turn, line.rstrip())


def _accumulate(turn: Turn, drafting: Drafting, line: str) -> None:
    command = commands.parse(line)
    if command in (Command(Verb.END), Command(Verb.CANCEL)):
        assert isinstance(command, Command)
        _handle(turn, command)
    elif not drafting.overflowed:
        text = f"{drafting.text}{line}\n"
        if too_large(text):
            turn.tell("school.drafting_too_large", limit=MAX_TEXT_BYTES // 1024)
        changed = replace(drafting, text="", overflowed=True) if too_large(text) else replace(drafting, text=text)
        turn.desk = replace(turn.desk, mode=changed)


def _hand_in(turn: Turn, drafting: Drafting) -> None:
    turn.rest()
    match drafting:
        case Drafting(overflowed=True):
            turn.tell("school.text_too_large", limit=MAX_TEXT_BYTES // 1024)
        case Drafting("message", text=text) if text.strip():
            conversation.send(turn, text.strip("\n"))
        case Drafting("message"):
            turn.tell("school.nothing_sent")
        case Drafting("code", None):
            turn.tell("school.code_not_saved")
        case Drafting("code", str(exercise), text):
            if practice.save_draft(turn, exercise, text) and not turn.setting.full_screen:
                turn.tell("school.draft_saved", count=len(text.splitlines()))


def _escape(turn: Turn) -> None:
    if isinstance(turn.desk.mode, Drafting) and not turn.setting.full_screen:
        turn.tell("school.nothing_sent")
    turn.interrupt()


def _welcome_back(turn: Turn) -> None:
    stop = turn.state.stop
    if stop and not (stop.explained or stop.answered or stop.detour or stop.steps_shown > 1):
        # A lesson that has barely begun is still the gap between two lessons.
        flow.offer_review(turn)
    if turn.state.unanswered:
        turn.keep_for_retry(Request("message"))


def _drop_stale_job(turn: Turn, before: Place, desk: Desk) -> None:
    """A reply or a result must never land in a lesson, or on an exercise, other than the one it was for."""
    if before != turn.state.place:
        if turn.desk.ticket == desk.ticket and isinstance(desk.mode, Waiting | Running):
            turn.interrupt()
        if before.lesson != turn.state.lesson:
            turn.keep_for_retry(None)


def _has_new_evidence(turn: Turn, before: State) -> bool:
    """Whether a closing tag is earned that wasn't before, and the tutor isn't already about to hear of it."""
    mode = turn.desk.mode
    if isinstance(mode, Waiting | Running) and mode.request and mode.request.tools_used:
        return False
    earlier = guards.earned(turn.setting, before), before.lesson
    return earlier != (guards.earned(turn.setting, turn.state), turn.state.lesson)
