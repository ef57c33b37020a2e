"""What each `/` command does. None of them reaches a prompt."""

from typing import assert_never

from escola_tui.base.model import closest
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import AcceptNotice, Leave, Present, SearchNotes
from escola_tui.school.core.input_state import Drafting, Idle, Waiting
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.rules import conversation, flow, guards, pages, practice, questions, queue, review, teacher
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import Review, Stop


def obey(turn: Turn, command: Command) -> None:
    argument = command.argument
    first_line = argument and f"{argument}\n"
    match command.verb:
        case Verb.NEXT:
            _next(turn)
        case Verb.SKIP:
            _skip(turn)
        case Verb.NEVER if turn.state.phase == "placement":
            questions.end_placement(turn, beginner=True)
        case Verb.NEVER:
            turn.tell("school.placement_over")
        case Verb.GOTO:
            _goto(turn, argument)
        case Verb.READ:
            if lesson := _lesson(turn, argument or turn.state.lesson or "", Verb.READ):
                _read(turn, lesson)
        case Verb.REVIEW:
            _review(turn)
        case Verb.HINT | Verb.RUN | Verb.CHECK | Verb.STARTER:
            _on_exercise(turn, command)
        case Verb.CODE:
            _code(turn, first_line)
        case Verb.SHOW:
            show(turn)
        case Verb.SOLUTION:
            practice.show_solution(turn)
        case Verb.MULTILINE:
            turn.switch(Drafting("message", turn.setting.open_exercise(turn.state), first_line))
        case Verb.END | Verb.CANCEL if isinstance(turn.desk.mode, Idle):
            turn.tell("school.nothing_to_end")
        case Verb.END | Verb.CANCEL:
            turn.rest()
        case Verb.RETRY:
            conversation.retry(turn)
        case Verb.SEARCH if turn.state.review:
            turn.tell("school.unaided")
        case Verb.SEARCH if argument:
            turn.switch(Waiting(), SearchNotes(argument, asked=False))
        case Verb.SEARCH:
            turn.tell("school.usage", usage=Verb.SEARCH.usage(turn.say))
        case Verb.TEACHER:
            teacher.raise_hand(turn, argument)
        case Verb.PERSONA:
            _persona(turn, argument)
        case Verb.RESET:
            turn.rest()
            turn.keep_for_retry(None)
            turn.record(f.ContextCleared())
            turn.speak("school", turn.say("school.reset"))
        case Verb.ACCEPT:
            turn.effects.append(AcceptNotice())
        case Verb.PROGRESS:
            turn.effects.append(Present("progress"))
        case Verb.SETTINGS:
            turn.effects.append(Present("settings"))
        case Verb.HELP:
            turn.effects.append(Present("help"))
        case Verb.EXIT:
            turn.rest()
            turn.effects.append(Leave())
        case _:
            assert_never(command.verb)


def show(turn: Turn) -> None:
    """Repeat what the student is looking at."""
    if page := pages.in_view(turn.setting, turn.state):
        turn.show(page)
    else:
        turn.effects.append(Present("progress"))
    if exercise := turn.setting.open_exercise(turn.state):
        practice.show_draft(turn, exercise)


def _next(turn: Turn) -> None:
    if tag := guards.earned(turn.setting, turn.state):
        flow.issue(turn, tag)
        return
    match turn.state.phase, turn.state.stop:
        case "placement" | "explaining", _ if pages.open_question(turn.setting, turn.state):
            turn.tell("school.next_needs_answer")
        case "explaining", Stop() as stop:
            turn.keep_for_retry(None)
            questions.continue_explanation(turn, stop)
        case "practice", Stop() as stop:
            turn.tell("school.next_needs_pass", count=len(guards.exercises_left(turn.course, turn.state, stop)))
        case "review", _:
            turn.tell("school.next_needs_review")
        case _:
            turn.tell("school.all_done")


def _skip(turn: Turn) -> None:
    match turn.state.phase, turn.state.stop, turn.state.review:
        case "placement", _, _:
            questions.end_placement(turn)
        case "review", _, Review() as under_way:
            review.put_off(turn, under_way)
            turn.speak("guide", turn.say("school.review_put_off"))
        case "explaining", Stop() as stop, _:
            turn.record(f.ExplanationEnded(lesson=stop.lesson, skipped=True))
        case "practice", Stop() as stop, _ if left := guards.exercises_left(turn.course, turn.state, stop):
            practice.defer(turn, left[0])
        case _:
            _next(turn)


def _goto(turn: Turn, name: str) -> None:
    if not (lesson := _lesson(turn, name, Verb.GOTO)):
        return
    mastery = turn.state.mastery.get(lesson)
    if lesson == turn.state.lesson:
        turn.tell("school.already_there")
    elif mastery and mastery.how == "done" and all(stop.lesson != lesson for stop in turn.state.queue):
        _read(turn, lesson)
    else:
        if turn.state.phase == "placement":
            questions.end_placement(turn)
        if turn.state.review:
            review.put_off(turn, turn.state.review)
        turn.record(f.LessonWanted(lesson=lesson, by="student"))


def _read(turn: Turn, lesson: str) -> None:
    if turn.state.review:
        turn.tell("school.unaided")
    elif lesson in turn.state.mastery or any(stop.started for stop in turn.state.queue if stop.lesson == lesson):
        turn.effects.append(Present("lesson", lesson))
    else:
        turn.tell("school.not_reached", title=turn.setting.titles((lesson,)), lesson=lesson)


def _lesson(turn: Turn, name: str, verb: Verb) -> str | None:
    if not name:
        turn.tell("school.usage", usage=verb.usage(turn.say))
        return None
    if lesson := queue.lesson_named(turn.course, turn.state, name):
        return lesson
    meant = closest(name[:80], [*turn.course.lessons, *map(turn.setting.title, turn.course.lessons)])
    turn.tell("school.no_lesson_meant" if meant else "school.no_lesson", name=name[:80], meant=meant)
    return None


def _review(turn: Turn) -> None:
    if turn.state.review:
        turn.tell("school.next_needs_review")
    elif waiting := review.due(turn.setting, turn.state):
        review.begin(turn, waiting[0])
    else:
        turn.tell("school.no_review")


def _on_exercise(turn: Turn, command: Command) -> None:
    exercise = turn.setting.open_exercise(turn.state)
    match command.verb:
        case _ if exercise is None:
            turn.tell("school.no_exercise" if turn.state.phase != "finished" else "school.all_done")
        case Verb.RUN:
            practice.run(turn, exercise, command.argument)
        case Verb.CHECK:
            practice.check(turn, exercise)
        case Verb.HINT if turn.state.review:
            turn.tell("school.unaided")
        case Verb.HINT:
            practice.hint(turn, exercise)
        case _ if turn.setting.full_screen:
            turn.effects.append(Present("starter"))
        case _:
            practice.show_draft(turn, exercise, "school.old_draft_title")
            practice.save_draft(turn, exercise, turn.setting.task(turn.state, exercise).starter)
            practice.show_draft(turn, exercise)


def _code(turn: Turn, first_line: str) -> None:
    exercise = turn.setting.open_exercise(turn.state)
    if exercise is None:
        turn.tell("school.no_exercise")
    if not turn.setting.full_screen:
        # Even with no exercise: the lines that follow are code, and must not be taken for answers or messages.
        turn.switch(Drafting("code", exercise, first_line))
    elif exercise:
        turn.effects.append(Present("editor"))


def _persona(turn: Turn, name: str) -> None:
    personas = turn.setting.personas()
    if name and (chosen := turn.setting.persona_named(name)):
        turn.record(f.PersonaChosen(persona=chosen))
        turn.speak("school", turn.say("school.persona_chosen", name=chosen, description=personas[chosen]))
        return
    if name:
        turn.tell("school.no_persona", name=name[:40])
    listing = "\n".join(f"`{persona}`: {description}" for persona, description in personas.items())
    turn.tell("school.personas", listing=listing, current=turn.state.persona)
