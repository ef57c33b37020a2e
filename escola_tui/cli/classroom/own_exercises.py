"""`escola class exercise`."""

import textwrap
from argparse import Namespace
from dataclasses import replace

from escola_tui.authoring.exercise_form import MAX_TEXT, ExerciseForm, form_of
from escola_tui.base.errors import BadInput
from escola_tui.base.files import read_bytes
from escola_tui.base.text import decode
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.plan import OwnExercise
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import is_off, line_number, typed_path
from escola_tui.cli.classroom.code_listing import with_line_numbers
from escola_tui.cli.terminal import print_json, print_table, tell


def add(room: Classroom, options: Namespace, say: Translator) -> None:
    if options.statement is None and options.statement_file is None:
        raise BadInput("own.needs_statement")
    _save(room, _filled(ExerciseForm(options.title, "", ""), options), options.lesson, None, say)


def edit(room: Classroom, options: Namespace, say: Translator) -> None:
    own = room.own_exercises.called(options.exercise)
    form = form_of(own)
    if options.input or options.inputs_file:
        form = replace(form, visible=None)
    if options.solution:
        form = replace(form, entry="")
    _save(room, _filled(form, options), own.lesson if options.lesson is None else options.lesson, own.id, say)


def list_(room: Classroom, options: Namespace, say: Translator) -> None:
    everything = room.own_exercises.all()
    if options.json:
        rows = [{"id": own.id, "lesson": own.lesson, **vars(form_of(own))} for own in everything]
        print_json(rows)
    elif everything:
        print_table([[form_of(own).title, own.id, _place(room, own, say)] for own in everything])
    else:
        tell(say("own.none"))


def show(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.authoring.own_exercise import prove

    form = form_of(own := room.own_exercises.called(options.exercise))
    tell(f"{form.title} · {own.id} · {_place(room, own, say)}\n\n{form.statement}\n")
    tell(f"{with_line_numbers(form.solution)}\n")
    proved = prove(form, room.course.file.language, say)
    _tell_cases(proved.rows, proved.visible, say)


def remove(room: Classroom, options: Namespace, say: Translator) -> None:
    tell(say("own.removed", title=form_of(room.own_exercises.remove(options.exercise)).title))


def _filled(form: ExerciseForm, options: Namespace) -> ExerciseForm:
    inputs = [*(options.input or ()), *(_text_of(options.inputs_file).split("\n") if options.inputs_file else ())]
    given = {
        "title": options.title,
        "statement": _text_of(options.statement_file) if options.statement_file else options.statement,
        "solution": options.solution and _text_of(options.solution),
        "starter": options.starter and _text_of(options.starter),
        "entry": options.function,
        "inputs": tuple(inputs) or None,
        "visible": None if options.visible is None else line_number(options.visible),
    }
    return replace(form, **{name: value for name, value in given.items() if value is not None})


def _text_of(file: str) -> str:
    return decode(read_bytes(typed_path(file), 4 * MAX_TEXT))


def _save(room: Classroom, form: ExerciseForm, lesson: str | None, replacing: str | None, say: Translator) -> None:
    from escola_tui.authoring.own_exercise import prove

    lesson = None if lesson is None or is_off(lesson) else room.lesson_called(lesson)
    proved = prove(form, room.course.file.language, say)
    own = room.own_exercises.save(proved.exercise, proved.inputs, proved.visible, lesson, replacing)
    _tell_cases(proved.rows, proved.visible, say)
    tell(say("own.saved", title=form.title, id=own.id, place=_place(room, own, say)))
    if lesson:
        tell(say("own.assign_it", id=own.id))


def _tell_cases(rows: tuple[tuple[str, str], ...], visible: int, say: Translator) -> None:
    for number, (given, output) in enumerate(rows, 1):
        tell(say("own.case" if number <= visible else "own.hidden_case", input=given or say("own.no_input")))
        tell(textwrap.indent(output, "    "))


def _place(room: Classroom, own: OwnExercise, say: Translator) -> str:
    lesson = room.course.lessons.get(own.lesson or "")
    return say("own.in_lesson", lesson=lesson.title(say.locale)) if lesson else say("own.for_exams")
