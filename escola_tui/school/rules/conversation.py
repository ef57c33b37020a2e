"""The way of one message: to the tutor, and the judged reply back to the chat."""

from dataclasses import replace

from escola_tui.school.core import tags
from escola_tui.school.core.approved import Approved
from escola_tui.school.core.effects import AskTutor, SearchNotes
from escola_tui.school.core.input_state import Drafting, Request, Rewrite, Running, Waiting
from escola_tui.school.core.inputs import NotesFound, Replied
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.rules import flow, guards, pages, practice, queue
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_MESSAGE, MAX_TEXT_BYTES, NEAR_PREREQUISITES, too_large
from escola_tui.school.stored.message import Message

_MOST_STRAYS = 10


def send(turn: Turn, text: str) -> None:
    if too_large(text):
        turn.tell("school.text_too_large", limit=MAX_TEXT_BYTES // 1024)
        return
    if isinstance(turn.desk.mode, Running) and not turn.state.review:
        turn.interrupt()
    to_model = turn.setting.model_teaches(turn.state) and not turn.state.review
    turn.speak("student", text, in_context=to_model)
    if turn.state.review:
        turn.tell("school.unaided")
    elif to_model:
        if len(text) > MAX_MESSAGE:
            turn.tell("school.message_cut", sent=MAX_MESSAGE, length=len(text))
        ask(turn, Request("message"))
    else:
        if turn.setting.has_model and turn.state.ai_allowed:
            turn.tell("school.cap_reached")
        turn.switch(Waiting(), SearchNotes(text[:MAX_MESSAGE], asked=True))


def ask(turn: Turn, request: Request) -> None:
    turn.switch(Waiting(request), AskTutor(request))
    turn.keep_for_retry(None)


def retry(turn: Turn) -> None:
    if turn.state.review:
        turn.tell("school.unaided")
    elif turn.desk.retry is None:
        turn.tell("school.nothing_to_retry")
    elif not turn.setting.model_teaches(turn.state):
        turn.tell("school.cap_reached" if turn.setting.over_cap(turn.state) else "school.no_model")
    else:
        ask(turn, turn.desk.retry)


def close(turn: Turn, tag: tags.Concluded) -> None:
    """The evidence has just come in, so the tutor gets a closing turn. With no model, the school takes it."""
    if not turn.setting.model_teaches(turn.state):
        flow.issue(turn, tag)
    elif not isinstance(turn.desk.mode, Drafting):
        ask(turn, Request("closing"))


def replied(turn: Turn, request: Request, result: Replied) -> None:
    if result.tokens:
        turn.record(f.TokensSpent(day=turn.setting.today, tokens=result.tokens))
    turn.record(result.judged)
    reply = result.reply
    if not isinstance(reply, Approved):
        _rewrite(turn, request, reply, result.judged.rule)
    elif early := queue.too_early(turn.course, turn.state, reply.code, _own_code(turn)):
        _hold_back(turn, request, early)
    else:
        _show(turn, request, reply, result.source)


def tool_ended(turn: Turn, request: Request, output: str) -> None:
    _use_tools(turn, replace(request, tool_results=(*request.tool_results, output)))


def notes_found(turn: Turn, result: NotesFound) -> None:
    if not result.asked:
        for title, text in result.passages:
            turn.show(Message(voice="notes", title=title, text=text))
        if not result.passages:
            turn.tell("school.search_nothing")
    elif result.passages:
        title, text = result.passages[0]
        turn.speak("notes", text, title)
    else:
        turn.speak("school", turn.say("school.not_in_notes_class" if turn.setting.in_class else "school.not_in_notes"))


def _show(turn: Turn, request: Request, reply: Approved, source: str | None) -> None:
    if reply.prose:
        title = turn.say("school.drawn_from", title=turn.setting.titles((source,))) if source else ""
        helps = None if request.occasion == "closing" else turn.setting.open_exercise(turn.state)
        turn.record(f.Said(message=Message(voice="tutor", text=reply.prose, title=title), in_context=True, helps=helps))
    for stray in reply.strays[:_MOST_STRAYS]:
        turn.record(f.TagDecided(tag=stray.text, by="model", refusal=stray.reason))

    tools: list[tags.Tool] = []
    moved = False
    for tag in dict.fromkeys(reply.tags):
        if moved:
            turn.record(f.TagDecided(tag=str(tag), by="model", refusal="superseded"))
        elif flow.request(turn, tag, "model", request.tools_used + len(tools)):
            moved = not isinstance(tag, tags.ToolCall)
            tools += [tool for tool in tags.TOOLS if tag == tags.ToolCall(tool)]
    if tools and not moved:
        _use_tools(turn, replace(request, tools_waiting=tuple(tools)))
    elif not (reply.prose or moved):
        _rewrite(turn, request, "structure", "empty")


def _use_tools(turn: Turn, request: Request) -> None:
    exercise = turn.setting.open_exercise(turn.state)
    if request.tools_waiting and exercise:
        tool, *rest = request.tools_waiting
        request = replace(request, tools_waiting=tuple(rest), tools_used=request.tools_used + 1)
        (practice.check if tool == "TESTAR" else practice.run_for_tutor)(turn, exercise, request)
    elif turn.setting.model_teaches(turn.state):
        ask(turn, Request("tool_result", tools_used=request.tools_used, tool_results=request.tool_results))


def _hold_back(turn: Turn, request: Request, early: queue.TooEarly) -> None:
    turn.record(f.HeldBack(lesson=early.lesson, trigger=early.trigger))
    near = len(early.missing) <= NEAR_PREREQUISITES
    if near and turn.state.stop and early.lesson not in turn.state.moved_up:
        queue.inject(turn, early.lesson, "early", early.missing, evidence=early.trigger)
    else:
        _rewrite(turn, request, "too_early", turn.setting.title(early.lesson))


def _rewrite(turn: Turn, request: Request, why: Rewrite, detail: str) -> None:
    """One rewrite, told why; then the course's own help."""
    if request.rewrite is None and turn.setting.model_teaches(turn.state):
        ask(turn, replace(request, rewrite=why, rewrite_detail=detail))
        return
    if guards.earned(turn.setting, turn.state):
        turn.speak("guide", turn.say("school.fallback_ready"), in_context=True)
        return
    exercise, lesson = turn.setting.open_exercise(turn.state), turn.state.lesson
    openings = {"solution": "school.fallback", "too_early": "school.fallback_later"}
    opening = turn.say(openings.get(why, "school.fallback_unusable"), title=detail)
    if exercise and turn.setting.hints(turn.state, exercise):
        turn.speak("guide", opening, in_context=True)
        practice.hint(turn, exercise)
    else:
        analogy = pages.analogy(turn.setting, lesson) if lesson else ""
        turn.speak("guide", f"{opening} {analogy or turn.say('school.fallback_ask')}", in_context=True)


def _own_code(turn: Turn) -> str:
    """What the student has in front of them already: their latest message, and their draft."""
    said = [remark.text for remark in turn.state.context if remark.role == "student"][-1:]
    exercise = turn.setting.open_exercise(turn.state)
    return "\n".join([*map(_code_in, said), turn.setting.draft(turn.state, exercise) if exercise else ""])


def _code_in(message: str) -> str:
    """A question that merely names a construct ("what is process.argv?") is not the student's own code."""
    return "\n".join(
        line for line in message.split("\n") if any(mark in line for mark in "([=;{") or line.endswith(":")
    )
