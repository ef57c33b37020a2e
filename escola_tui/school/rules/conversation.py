"""The way of one message: to the tutor, and the judged reply back to the chat."""

from dataclasses import replace

from escola_tui.school.core import tags
from escola_tui.school.core.approved import Approved
from escola_tui.school.core.effects import AskTutor
from escola_tui.school.core.input_state import Drafting, Request, Rewrite, Running, Waiting
from escola_tui.school.core.inputs import NotesFound, Replied
from escola_tui.school.core.meaning import Meaning
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import pace
from escola_tui.school.rules import distress, flow, guards, ladder, pages, practice, queue, running
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import (
    BRIEF_ANSWER,
    BRIEF_ANSWER_CODE_LINES,
    MAX_MESSAGE,
    MAX_TEXT_BYTES,
    NEAR_PREREQUISITES,
    too_large,
)
from escola_tui.school.stored.message import Message

_MOST_STRAYS = 10


def send(builder: StepBuilder, text: str) -> bool:
    """Put a student's message in the chat and ask the model. False if there is none, and the school must answer."""
    if too_large(text):
        builder.tell("school.text_too_large", limit=MAX_TEXT_BYTES // 1024)
        return True
    if isinstance(builder.input_state.mode, Running) and builder.may.ask:
        builder.interrupt()
    to_model = builder.context.model_teaches(builder.state) and builder.may.ask
    builder.speak("student", text, in_context=to_model)
    if not builder.may.ask:
        builder.tell(builder.may.refusal)
    elif to_model:
        if len(text) > MAX_MESSAGE:
            builder.tell("school.message_cut", sent=MAX_MESSAGE, length=len(text))
        ask(builder, Request("message"))
    else:
        if builder.context.has_model and builder.state.ai_allowed:
            builder.tell("school.cap_reached")
        return False
    return True


def define(builder: StepBuilder, meaning: Meaning) -> None:
    """Answer from the glossary, and say so if the topic comes later."""
    builder.speak("notes", meaning.definition, meaning.term)
    _mention_later(builder, meaning.lesson)


def _mention_later(builder: StepBuilder, lesson: str | None) -> bool:
    is_later = lesson is not None and lesson not in builder.state.lessons_reached
    if lesson and is_later:
        builder.speak("school", builder.say("tutoring.comes_later", title=builder.context.titles((lesson,))))
    return is_later


def ask(builder: StepBuilder, request: Request) -> None:
    """Ask the model for a reply."""
    builder.switch(Waiting(request), AskTutor(request))
    builder.keep_for_retry(None)


def retry(builder: StepBuilder) -> None:
    """Ask again for the reply that failed or was cut short."""
    if not builder.may.ask:
        builder.tell(builder.may.refusal)
    elif builder.input_state.retry is None:
        builder.tell("school.nothing_to_retry")
    elif not builder.context.model_teaches(builder.state):
        builder.tell("school.cap_reached" if builder.context.over_cap(builder.state) else "school.no_model")
    else:
        ask(builder, builder.input_state.retry)


def close(builder: StepBuilder, tag: tags.Concluded) -> None:
    """Give the tutor a closing turn, as a phase's evidence has just come in. With no model, the school takes it."""
    if not builder.context.model_teaches(builder.state) or builder.input_state.program is not None:
        flow.issue(builder, tag)
    elif not isinstance(builder.input_state.mode, Drafting):
        ask(builder, Request("closing"))


def replied(builder: StepBuilder, request: Request, result: Replied) -> None:
    """Show a judged reply, hold it back, or have it written again."""
    if result.tokens:
        builder.record(f.TokensSpent(day=builder.context.today, tokens=result.tokens))
    if request.occasion != "unasked" and tags.flags_distress(result.judged.reply):
        # The reply may repeat the student's words, so it stays off the log; and they are not sent again.
        builder.record(f.ContextCleared())
        distress.answer(builder, "in_chat")
        return
    builder.record(result.judged)
    reply = result.reply
    if request.occasion == "unasked":
        _show_remark(builder, request, reply)
    elif not isinstance(reply, Approved):
        _rewrite(builder, request, reply, result.judged.rule)
    elif builder.input_state.program is not None:
        _show(builder, request, reply, result.source)
    elif early := queue.too_early(builder.course, builder.state, reply.code, _own_code(builder)):
        if _answers_briefly(builder, request, reply, early):
            _show(builder, request, reply, result.source)
            _mention_later(builder, early.lesson)
        else:
            _hold_back(builder, request, early)
    else:
        _show(builder, request, reply, result.source)


def tool_ended(builder: StepBuilder, request: Request, output: str) -> None:
    """Go on with the tutor's turn, now that a tool has its result."""
    _use_tools(builder, replace(request, tool_results=(*request.tool_results, output)))


def notes_found(builder: StepBuilder, result: NotesFound) -> None:
    """Show what a search found."""
    if not result.asked:
        for title, text in result.passages:
            builder.show(Message(voice="notes", title=title, text=text))
        if not result.passages:
            builder.tell("school.search_nothing")
    elif result.passages:
        title, text = result.passages[0]
        builder.speak("notes", text, title)
    elif not _mention_later(builder, result.lesson):
        builder.speak(
            "school", builder.say("school.not_in_notes_class" if builder.context.in_class else "school.not_in_notes")
        )


def _show(builder: StepBuilder, request: Request, reply: Approved, source: str | None) -> None:
    if reply.prose:
        title = builder.say("school.drawn_from", title=builder.context.titles((source,))) if source else ""
        is_about_exercise = request.occasion != "closing" and builder.input_state.program is None
        helps = builder.context.open_exercise(builder.state) if is_about_exercise else None
        builder.record(
            f.Said(message=Message(voice="tutor", text=reply.prose, title=title), in_context=True, helps=helps)
        )
    for stray in reply.strays[:_MOST_STRAYS]:
        builder.record(f.TagDecided(tag=stray.text, by="model", refusal=stray.reason))

    tools: list[tags.Tool] = []
    moved = False
    for tag in dict.fromkeys(reply.tags):
        if moved:
            builder.record(f.TagDecided(tag=str(tag), by="model", refusal="superseded"))
        elif flow.request(builder, tag, "model", request.tools_used + len(tools)):
            moved = not isinstance(tag, tags.ToolCall)
            tools += [tool for tool in tags.TOOLS if tag == tags.ToolCall(tool)]
    if tools and not moved:
        _use_tools(builder, replace(request, tools_waiting=tuple(tools)))
    elif not (reply.prose or moved):
        _rewrite(builder, request, "structure", "empty")


def _show_remark(builder: StepBuilder, request: Request, reply: Approved | Rewrite) -> None:
    """Show an unasked remark. It gets no rewrite, and its tags move nothing."""
    if isinstance(reply, Approved) and reply.prose:
        is_too_early = queue.too_early(builder.course, builder.state, reply.code, request.about)
        if not is_too_early:
            builder.speak("tutor", reply.prose, in_context=True)
            return
    if request.otherwise:
        builder.speak("guide", request.otherwise)


def _answers_briefly(builder: StepBuilder, request: Request, reply: Approved, early: queue.TooEarly) -> bool:
    """Whether a reply only answers the student's own question about a later lesson, and doesn't begin to teach it."""
    is_brief = len(reply.prose) <= BRIEF_ANSWER and len(reply.code.strip().splitlines()) <= BRIEF_ANSWER_CODE_LINES
    if request.occasion != "message" or not is_brief:
        return False
    question = builder.state.last_message
    names_it = queue.has_trigger(question, early.trigger.strip(" .()") or early.trigger)
    return names_it or builder.context.understand(question).lesson == early.lesson


def _use_tools(builder: StepBuilder, request: Request) -> None:
    exercise = builder.context.open_exercise(builder.state)
    if request.tools_waiting and exercise:
        tool, *rest = request.tools_waiting
        request = replace(request, tools_waiting=tuple(rest), tools_used=request.tools_used + 1)
        if tool == "TESTAR":
            practice.check(builder, exercise, request)
        else:
            running.run_for_tutor(builder, exercise, request)
    elif builder.context.model_teaches(builder.state):
        ask(builder, Request("tool_result", tools_used=request.tools_used, tool_results=request.tool_results))


def _hold_back(builder: StepBuilder, request: Request, early: queue.TooEarly) -> None:
    builder.record(f.HeldBack(lesson=early.lesson, trigger=early.trigger))
    near = len(early.missing) <= NEAR_PREREQUISITES
    near = near and not pace.holds_back(builder.context, builder.state, early.lesson)
    if near and builder.state.stop and early.lesson not in builder.state.moved_up:
        meaning = builder.context.understand(builder.state.last_message)
        if request.occasion == "message" and meaning.definition:  # The question still gets its answer.
            builder.speak("notes", meaning.definition, meaning.term)
        queue.inject(builder, early.lesson, "early", early.missing, evidence=early.trigger)
    else:
        _rewrite(builder, request, "too_early", builder.context.title(early.lesson))


def _rewrite(builder: StepBuilder, request: Request, why: Rewrite, detail: str) -> None:
    """Ask for one rewrite, saying why. After that, fall back on the course's own help."""
    if request.rewrite is None and builder.context.model_teaches(builder.state):
        ask(builder, replace(request, rewrite=why, rewrite_detail=detail))
        return
    if builder.input_state.program is not None:
        key = "workshop.fallback" if why == "solution" else "workshop.fallback_unusable"
        builder.speak("guide", builder.context.naming_keys(builder.say(key)), in_context=True)
        return
    if guards.earned(builder.context, builder.state):
        builder.speak("guide", builder.say("school.fallback_ready"), in_context=True)
        return
    exercise, lesson = builder.context.open_exercise(builder.state), builder.state.lesson
    openings = {"solution": "school.fallback", "too_early": "school.fallback_later"}
    opening = builder.say(openings.get(why, "school.fallback_unusable"), title=detail)
    if exercise and builder.context.hints(builder.state, exercise):
        builder.speak("guide", opening, in_context=True)
        ladder.hint(builder, exercise)
    else:
        analogy = pages.analogy(builder.context, lesson) if lesson else ""
        builder.speak("guide", f"{opening} {analogy or builder.say('school.fallback_ask')}", in_context=True)


def _own_code(builder: StepBuilder) -> str:
    """What the student has in front of them already: their latest message, and their draft."""
    exercise = builder.context.open_exercise(builder.state)
    return "\n".join(
        [_code_in(builder.state.last_message), builder.context.draft(builder.state, exercise) if exercise else ""]
    )


def _code_in(message: str) -> str:
    """The lines of a message that look like code. Merely naming a construct ("what is process.argv?") is not code."""
    return "\n".join(
        line for line in message.split("\n") if any(mark in line for mark in "([=;{") or line.endswith(":")
    )
