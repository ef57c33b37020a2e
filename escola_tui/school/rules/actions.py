"""What each `/` command does. None of them reaches a prompt."""

from typing import assert_never

from escola_tui.base.model import closest
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import AcceptNotice, Leave, Present, SearchNotes
from escola_tui.school.core.input_state import Drafting, Idle, Waiting
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import conversation, flow, guards, pages, practice, questions, queue, review, teacher
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import Review, Stop


def obey(builder: StepBuilder, command: Command) -> None:
    """Carry out a `/` command."""
    argument = command.argument
    first_line = argument and f"{argument}\n"
    match command.verb:
        case Verb.NEXT:
            _next(builder)
        case Verb.SKIP:
            _skip(builder)
        case Verb.NEVER if builder.state.phase == "placement":
            questions.end_placement(builder, beginner=True)
        case Verb.NEVER:
            builder.tell("school.placement_over")
        case Verb.GOTO:
            _goto(builder, argument)
        case Verb.READ:
            if lesson := _lesson(builder, argument or builder.state.lesson or "", Verb.READ):
                _read(builder, lesson)
        case Verb.REVIEW:
            _review(builder)
        case Verb.HINT | Verb.RUN | Verb.CHECK | Verb.STARTER:
            _on_exercise(builder, command)
        case Verb.CODE:
            _code(builder, first_line)
        case Verb.SHOW:
            show(builder)
        case Verb.SOLUTION:
            practice.show_solution(builder)
        case Verb.MULTILINE:
            builder.switch(Drafting("message", builder.context.open_exercise(builder.state), first_line))
        case Verb.END | Verb.CANCEL if isinstance(builder.input_state.mode, Idle):
            builder.tell("school.nothing_to_end")
        case Verb.END | Verb.CANCEL:
            builder.rest()
        case Verb.RETRY:
            conversation.retry(builder)
        case Verb.SEARCH if not builder.may.search:
            builder.tell(builder.may.refusal)
        case Verb.SEARCH if argument:
            builder.switch(Waiting(), SearchNotes(argument, asked=False))
        case Verb.SEARCH:
            builder.tell("school.usage", usage=Verb.SEARCH.usage(builder.say))
        case Verb.TEACHER:
            teacher.raise_hand(builder, argument)
        case Verb.PERSONA:
            _persona(builder, argument)
        case Verb.RESET:
            builder.rest()
            builder.keep_for_retry(None)
            builder.record(f.ContextCleared())
            builder.speak("school", builder.say("school.reset"))
        case Verb.ACCEPT:
            builder.effects.append(AcceptNotice())
        case Verb.PROGRESS:
            builder.effects.append(Present("progress"))
        case Verb.SETTINGS:
            builder.effects.append(Present("settings"))
        case Verb.HELP:
            builder.effects.append(Present("help"))
        case Verb.EXIT:
            builder.rest()
            builder.effects.append(Leave())
        case _:
            assert_never(command.verb)


def show(builder: StepBuilder) -> None:
    """Repeat what the student is looking at."""
    if page := pages.in_view(builder.context, builder.state):
        builder.show(page)
    else:
        builder.effects.append(Present("progress"))
    if exercise := builder.context.open_exercise(builder.state):
        practice.show_draft(builder, exercise)


def _next(builder: StepBuilder) -> None:
    if tag := guards.earned(builder.context, builder.state):
        flow.issue(builder, tag)
        return
    match builder.state.phase, builder.state.stop:
        case "placement" | "explaining", _ if pages.open_question(builder.context, builder.state):
            builder.tell("school.next_needs_answer")
        case "explaining", Stop() as stop:
            builder.keep_for_retry(None)
            questions.continue_explanation(builder, stop)
        case "practice", Stop() as stop:
            builder.tell(
                "school.next_needs_pass", count=len(guards.exercises_left(builder.course, builder.state, stop))
            )
        case "review", _:
            builder.tell("school.next_needs_review")
        case _:
            builder.tell("school.all_done")


def _skip(builder: StepBuilder) -> None:
    match builder.state.phase, builder.state.stop, builder.state.review:
        case "placement", _, _:
            questions.end_placement(builder)
        case "review", _, Review() as under_way:
            review.put_off(builder, under_way)
            builder.speak("guide", builder.say("school.review_put_off"))
        case "explaining", Stop() as stop, _:
            builder.record(f.ExplanationEnded(lesson=stop.lesson, skipped=True))
        case "practice", Stop() as stop, _ if left := guards.exercises_left(builder.course, builder.state, stop):
            practice.defer(builder, left[0])
        case _:
            _next(builder)


def _goto(builder: StepBuilder, name: str) -> None:
    if not (lesson := _lesson(builder, name, Verb.GOTO)):
        return
    mastery = builder.state.mastery.get(lesson)
    if lesson == builder.state.lesson:
        builder.tell("school.already_there")
    elif mastery and mastery.how == "done" and all(stop.lesson != lesson for stop in builder.state.queue):
        _read(builder, lesson)
    else:
        if builder.state.phase == "placement":
            questions.end_placement(builder)
        if builder.state.review:
            review.put_off(builder, builder.state.review)
        builder.record(f.LessonWanted(lesson=lesson, by="student"))


def _read(builder: StepBuilder, lesson: str) -> None:
    if not builder.may.read:
        builder.tell(builder.may.refusal)
    elif lesson in builder.state.mastery or any(stop.started for stop in builder.state.queue if stop.lesson == lesson):
        builder.effects.append(Present("lesson", lesson))
    else:
        builder.tell("school.not_reached", title=builder.context.titles((lesson,)), lesson=lesson)


def _lesson(builder: StepBuilder, name: str, verb: Verb) -> str | None:
    if not name:
        builder.tell("school.usage", usage=verb.usage(builder.say))
        return None
    if lesson := queue.lesson_named(builder.course, builder.state, name):
        return lesson
    meant = closest(name[:80], [*builder.course.lessons, *map(builder.context.title, builder.course.lessons)])
    builder.tell("school.no_lesson_meant" if meant else "school.no_lesson", name=name[:80], meant=meant)
    return None


def _review(builder: StepBuilder) -> None:
    if builder.state.review:
        builder.tell("school.next_needs_review")
    elif waiting := review.due(builder.context, builder.state):
        review.begin(builder, waiting[0])
    else:
        builder.tell("school.no_review")


def _on_exercise(builder: StepBuilder, command: Command) -> None:
    exercise = builder.context.open_exercise(builder.state)
    match command.verb:
        case _ if exercise is None:
            builder.tell("school.no_exercise" if builder.state.phase != "finished" else "school.all_done")
        case Verb.RUN:
            practice.run(builder, exercise, command.argument)
        case Verb.CHECK:
            practice.check(builder, exercise)
        case Verb.HINT if not builder.may.hint:
            builder.tell(builder.may.refusal)
        case Verb.HINT:
            practice.hint(builder, exercise)
        case _ if builder.context.full_screen:
            builder.effects.append(Present("starter"))
        case _:
            practice.show_draft(builder, exercise, "school.old_draft_title")
            practice.save_draft(builder, exercise, builder.context.task(builder.state, exercise).starter)
            practice.show_draft(builder, exercise)


def _code(builder: StepBuilder, first_line: str) -> None:
    exercise = builder.context.open_exercise(builder.state)
    if exercise is None:
        builder.tell("school.no_exercise")
    if not builder.context.full_screen:
        # Even with no exercise: the lines that follow are code, and must not be taken for answers or messages.
        builder.switch(Drafting("code", exercise, first_line))
    elif exercise:
        builder.effects.append(Present("editor"))


def _persona(builder: StepBuilder, name: str) -> None:
    personas = builder.context.personas()
    if name and (chosen := builder.context.persona_named(name)):
        builder.record(f.PersonaChosen(persona=chosen))
        builder.speak("school", builder.say("school.persona_chosen", name=chosen, description=personas[chosen]))
        return
    if name:
        builder.tell("school.no_persona", name=name[:40])
    listing = "\n".join(f"`{persona}`: {description}" for persona, description in personas.items())
    builder.tell("school.personas", listing=listing, current=builder.state.persona)
