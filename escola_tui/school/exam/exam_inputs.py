"""What each input means during an exam. Whatever is not named here is refused."""

from escola_tui.base.text import fold, is_yes, unquoted
from escola_tui.school.core import commands
from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Present
from escola_tui.school.core.input_state import Drafting, Running
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.exam import answers, attendance, clock, paper_pages
from escola_tui.school.rules import actions
from escola_tui.school.rules.coursework import pastes
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored.limits import MAX_TEXT_BYTES
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.sitting import Sitting


def takes(builder: StepBuilder, sitting: Sitting, event: i.Input) -> bool:
    """Handle an input, or return False for one that is handled as always: collecting lines, stopping, saving."""
    match event, builder.input_state.mode:
        case i.TerminalClosed(), _:
            attendance.keep_unfinished(builder, sitting)
            builder.rest()
        case Command(Verb.END), Drafting() as drafting:
            _take_text(builder, sitting, drafting)
        case i.Drafted(text, "editor"), _:
            pastes.note(builder, text)
            _take_text(builder, sitting, Drafting("code", sitting.open_question, text))
        case i.Drafted(text), _:
            _take_text(builder, sitting, Drafting("message", None, text))
        case i.Typed() | Command(), Drafting():
            return False
        case Command(Verb.END | Verb.CANCEL), Running():
            return False
        case i.Typed(line), mode:
            is_for_program = isinstance(mode, Running) and mode.what == "run"
            if is_for_program or commands.parse(line) or not line.strip():
                return False
            builder.tell(builder.may.refusal)
        case Command() as command, _:
            _obey(builder, sitting, command)
        case i.CheckEnded() | i.RunEnded() as result, Running() if result.ticket == builder.input_state.ticket:
            builder.rest()
            if isinstance(result, i.CheckEnded):
                answers.checked(builder, sitting, result)
            else:
                builder.show(Message(voice="run", card=result.card))
        case i.ExampleChosen() | i.PuzzleTried(), _:
            builder.tell(builder.may.refusal)
        case _:
            return False
    return True


def _obey(builder: StepBuilder, sitting: Sitting, command: Command) -> None:
    context, question, argument = builder.context, sitting.open_question, command.argument
    match command.verb:
        case verb if not builder.may.allows(verb):
            builder.tell(builder.may.refusal)
        case Verb.CODE if context.full_screen:
            builder.effects.append(Present("editor"))
        case Verb.CODE:
            builder.switch(Drafting("code", question, argument and f"{argument}\n"))
        case Verb.RUN:
            answers.run(builder, sitting, argument)
        case Verb.CHECK:
            answers.check(builder, sitting)
        case Verb.STARTER if context.full_screen:
            builder.effects.append(Present("starter"))
        case Verb.STARTER:
            builder.show(paper_pages.code(context, sitting, sitting.code(question), "school.old_draft_title"))
            answers.save(builder, sitting, question, sitting.asked(question).starter)
            builder.show(paper_pages.code(context, sitting, sitting.asked(question).starter))
        case Verb.NEXT | Verb.SKIP | Verb.BACK:
            _next_question(builder, sitting, -1 if command.verb is Verb.BACK else 1)
        case Verb.GOTO:
            _go_to(builder, sitting, argument)
        case Verb.SHOW:
            attendance.show_question(builder, sitting)
        case Verb.PROGRESS:
            _list_questions(builder, sitting)
        case Verb.HELP:
            builder.show(paper_pages.opening(context, sitting))
        case Verb.HAND_IN if is_yes(argument.strip(".!… ")):
            attendance.hand_in(builder, sitting, "student")
        case Verb.HAND_IN if context.full_screen:
            builder.effects.append(Present("hand_in"))
        case Verb.HAND_IN:
            _list_questions(builder, sitting, "sitting.confirm_hand_in")
        case _:
            actions.obey(builder, command)


def _take_text(builder: StepBuilder, sitting: Sitting, drafting: Drafting) -> None:
    builder.rest()
    if drafting.overflowed:
        builder.tell("school.text_too_large", limit=MAX_TEXT_BYTES // 1024)
    elif drafting.what == "message":
        builder.tell(builder.may.refusal)
    elif drafting.exercise is None or drafting.exercise not in sitting.question_ids:
        builder.tell("school.code_not_saved")
    elif not drafting.text.strip() and sitting.answer(drafting.exercise):
        builder.tell("sitting.empty_not_saved")
    elif answers.save(builder, sitting, drafting.exercise, drafting.text) and not builder.context.full_screen:
        builder.tell("school.draft_saved", count=len(drafting.text.splitlines()))


def _next_question(builder: StepBuilder, sitting: Sitting, by: int) -> None:
    """Go round the questions. Going past the last one never hands the exam in."""
    ids = sitting.question_ids
    place = ids.index(sitting.open_question) + by
    if place == len(ids):
        _list_questions(builder, sitting, "sitting.was_the_last")
    _open(builder, sitting, ids[place % len(ids)])


def _go_to(builder: StepBuilder, sitting: Sitting, typed: str) -> None:
    wanted = unquoted(fold(typed))
    names = {name: fold(sitting.asked(name).title) for name in sitting.question_ids}
    whole = [name for n, (name, title) in enumerate(names.items(), 1) if wanted in (str(n), fold(name), title)]
    partly = [name for name, title in names.items() if len(wanted) > 2 and wanted in title]
    if whole or len(partly) == 1:
        _open(builder, sitting, (whole or partly)[0])
    else:
        _list_questions(builder, sitting, "sitting.which_question")


def _open(builder: StepBuilder, sitting: Sitting, question: str) -> None:
    if question != sitting.open_question:
        builder.record(c.ExamQuestionOpened(**clock.stamp(builder.context, sitting), question=question))


def _list_questions(builder: StepBuilder, sitting: Sitting, then: str = "") -> None:
    text = paper_pages.overview(builder.context, sitting)
    builder.show(Message(voice="school", text=f"{text}\n{builder.say(then)}" if then else text))
