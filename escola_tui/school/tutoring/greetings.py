"""The first minute: "have you programmed before?", where a returning student was, and what they like."""

from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import pages, questions
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message


def greet(builder: StepBuilder, *, is_back: bool) -> None:
    context, state = builder.context, builder.state
    if questions.awaits_experience(context, state, builder.input_state):
        builder.show(
            Message(voice="lesson", title=context.course.title(context.locale), text=builder.say("tutoring.experience"))
        )
    elif is_back and context.speaks_up and state.lesson:
        title = context.titles((state.lesson,))
        if context.open_exercise(state):
            builder.tell("tutoring.back_to_exercise", title=title, exercise=pages.exercise_title(context, state))
        else:
            builder.tell("tutoring.back_to_lesson", title=title)


def heard_experience(builder: StepBuilder, text: str) -> bool:
    """Take a line as word of whether the student has programmed, if it is that and the placement is still on."""
    if builder.state.phase != "placement" or builder.input_state.program is not None:
        return False
    meaning = builder.context.understand(text)
    was_asked = questions.awaits_experience(builder.context, builder.state, builder.input_state)
    if meaning.never_programmed or (was_asked and meaning.has_programmed is False):
        builder.speak("answer", text)
        questions.end_placement(builder, beginner=True)
    elif was_asked and meaning.has_programmed:
        builder.speak("answer", text)
        questions.begin_placement(builder)
    elif was_asked:
        builder.tell("tutoring.yes_or_no")
    else:
        return False
    return True


def ask_likes(builder: StepBuilder) -> None:
    """Invite the student, once, to say what they like. Only a model can use it."""
    context, state = builder.context, builder.state
    if context.speaks_up and context.model_teaches(state) and not (state.likes_asked or state.quiet):
        builder.record(f.LikesTold(text=""))
        builder.tell("tutoring.ask_likes")
