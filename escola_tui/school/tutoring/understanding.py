"""A typed line that is no command: an answer, a plea for help, a question, or word of distress."""

import re

from escola_tui.base.text import fold
from escola_tui.curriculum.files import AnyQuestion, PuzzleQuestion, pick
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import SearchNotes
from escola_tui.school.core.input_state import Waiting
from escola_tui.school.core.meaning import Meaning
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import actions, conversation, guards, ladder, pages, practice, questions
from escola_tui.school.stored.limits import MAX_MESSAGE, MAX_TEXT_BYTES, too_large
from escola_tui.school.stored.message import Message
from escola_tui.school.tutoring import greetings

# Such a program has no step to show.
_COULD_NOT_START = re.compile(r"\b(Syntax|Indentation|Tab)Error\b")
_PREDICTS_AN_ERROR = re.compile(r"((vai )?dar? |um |an? |it (gives|throws) an )*\w*(erro|error)\.?")


def read(builder: StepBuilder, line: str) -> None:
    text, context, state = line.strip(), builder.context, builder.state
    question = pages.open_question(context, state) if builder.input_state.program is None else None
    if too_large(text):
        builder.tell("school.text_too_large", limit=MAX_TEXT_BYTES // 1024)
    elif isinstance(question, PuzzleQuestion) and text != questions.DONT_KNOW:
        if text[0].isdigit() or text[0] == ">":
            actions.obey(builder, Command(Verb.ORDER, text))
        else:
            send(builder, line.rstrip())
    elif question and _is_an_answer(builder, question, text):
        builder.interrupt()
        builder.keep_for_retry(None)
        questions.answer(builder, question, text)
    elif text == questions.DONT_KNOW:
        actions.obey(builder, Command(Verb.HELP))
    elif not greetings.heard_experience(builder, text):
        send(builder, line.rstrip())


def send(builder: StepBuilder, text: str) -> None:
    """Take a message to the model. With none, act on what it asks for."""
    if conversation.send(builder, text):
        return
    meaning = builder.context.understand(text)
    if meaning.intent == "concept_question" and meaning.definition:
        conversation.define(builder, meaning)
    elif meaning.intent == "other" and meaning.tone in ("greeting", "thanks", "joking"):
        builder.speak("guide", builder.say(f"tutoring.{meaning.tone}"))
    elif meaning.intent in ("concept_question", "other", "distress"):
        builder.switch(Waiting(), SearchNotes(text[:MAX_MESSAGE], asked=True, lesson=meaning.lesson))
    else:
        builder.interrupt()
        _act(builder, meaning)


def _is_an_answer(builder: StepBuilder, question: AnyQuestion, text: str) -> bool:
    """Whether a line tries to answer the open question. A plea for help never does."""
    asked = builder.state.question
    assert asked
    if text == questions.DONT_KNOW or questions.would_be_right(builder, question, text):
        return True
    if text.endswith("?"):
        return False
    # A wrong answer is made of the code's own words, whatever else those may mean.
    words, in_code = (set(re.findall(r"[^\W\d]+", fold(part))) for part in (text, pick(question.code, asked.locale)))
    if words <= in_code or _PREDICTS_AN_ERROR.fullmatch(fold(text)):
        return True
    meaning = builder.context.understand(text)
    return meaning.intent == "other" and not meaning.never_programmed


def _act(builder: StepBuilder, meaning: Meaning) -> None:
    exercise = builder.context.open_exercise(builder.state)
    if builder.input_state.program is not None:
        _in_own_program(builder, meaning)
    elif meaning.intent == "go_on":
        actions.obey(builder, Command(Verb.NEXT))
    elif pages.open_question(builder.context, builder.state):
        _in_a_question(builder, meaning)
    elif exercise and not builder.state.work_on(exercise).solved:
        _in_an_exercise(builder, meaning, exercise)
    else:
        _in_an_explanation(builder, meaning)


def _in_own_program(builder: StepBuilder, meaning: Meaning) -> None:
    last_run = builder.input_state.last_run
    if meaning.intent == "go_on":
        builder.tell("workshop.lesson_waits")
        return
    if meaning.intent == "frustrated":
        _comfort(builder, meaning)
    if last_run and not last_run.ok:
        builder.show(Message(voice="run", card=last_run))
    builder.tell("tutoring.own_program")


def _in_a_question(builder: StepBuilder, meaning: Meaning) -> None:
    if meaning.intent == "frustrated":
        _comfort(builder, meaning)
    if builder.state.phase == "placement":
        builder.tell("tutoring.in_placement")
    else:
        builder.tell("tutoring.answer_comes" if meaning.intent == "wants_answer" else "ladder.in_a_question")


def _in_an_exercise(builder: StepBuilder, meaning: Meaning, exercise: str) -> None:
    match meaning.intent:
        case "wants_hint":
            ladder.climb(builder, exercise)
        case "wants_example":
            ladder.example(builder, exercise)
        case "why_error":
            _explain_failure(builder, exercise)
        case "confused":
            builder.speak("guide", pages.in_other_words(builder.context, builder.state, exercise))
            _offer_next_rung(builder, exercise)
        case "wants_answer":
            builder.speak("guide", builder.say("tutoring.no_answer"))
            _offer_next_rung(builder, exercise)
        case "frustrated":
            _comfort(builder, meaning)
            _offer_next_rung(builder, exercise)


def _in_an_explanation(builder: StepBuilder, meaning: Meaning) -> None:
    lesson = builder.state.lesson_in_view
    if meaning.intent == "frustrated":
        _comfort(builder, meaning)
    if lesson is None or guards.earned(builder.context, builder.state):
        builder.tell("school.all_done" if builder.state.phase == "finished" else "school.fallback_ready")
    elif meaning.intent == "wants_example" and (
        worked := builder.course.lessons[lesson].worked_example(builder.context.locale)
    ):
        builder.speak("hint", worked, builder.say("ladder.example_title"))
    elif meaning.intent in ("why_error", "wants_answer"):
        builder.tell("tutoring.nothing_wrong_yet")
    else:
        ladder.say_it_another_way(builder, lesson)


def _explain_failure(builder: StepBuilder, exercise: str) -> None:
    """Show again what the latest Run or check found, and offer the stepper. With neither, check the code now."""
    run, check = builder.input_state.last_run, builder.state.last_check
    card = run if run and not run.ok else check
    if card and not card.ok:
        builder.show(Message(voice="run" if card is run else "check", card=card))
        if _COULD_NOT_START.search(card.as_text()):
            _offer_next_rung(builder, exercise)
        else:
            builder.tell("tutoring.step")
    elif ladder.has_own_code(builder.context, builder.state, exercise):
        builder.tell("tutoring.checking_now")
        practice.check(builder, exercise)
    else:
        builder.tell("tutoring.write_first")


def _offer_next_rung(builder: StepBuilder, exercise: str) -> None:
    """Only offered: the student has not asked for help, and may still want the pass to be theirs alone."""
    rung = ladder.next_help(builder.context, builder.state, exercise)
    key = builder.context.key_or_command(Verb.STUCK)
    builder.tell(f"tutoring.offer_{rung}", key=key)


def _comfort(builder: StepBuilder, meaning: Meaning) -> None:
    passed = sum(work.passed for work in builder.state.work.values())
    which = "ability" if meaning.tone == "self_doubt" else 1 + builder.new_seed("comfort") % 2
    sentence = builder.say(f"tutoring.comfort_{which}")
    earned = builder.say("tutoring.passed_so_far", count=passed) if passed > 1 else ""
    builder.speak("guide", f"{sentence} {earned}".strip())
