"""`escola class`: all that the dashboard does, and the class's upkeep."""

import argparse
import functools
from collections.abc import Callable

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.cli.classroom import (
    coursework,
    directives,
    exams,
    own_exercises,
    reports,
    roster,
    term_reports,
    terms,
    upkeep,
)
from escola_tui.cli.classroom.arguments import SEVERAL, add_action, add_group
from escola_tui.cli.classroom.class_option import chosen_classes, unlocked
from escola_tui.cli.terminal import tell, warn

_STUDENT, _STUDENTS, _EXERCISE = "student:STUDENT", "students:--student STUDENT...", "exercise:EXERCISE"
_YES, _JSON, _SCALE = "yes:--yes", "json:--json", "scale:--scale NUMBER"


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--class", dest="chosen", action="append", metavar="NAME", help=say("classroom.help_class"))
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    action = functools.partial(add_action, actions, say)
    action("init", None, "folder:DIR", "name:--name NAME!", "course:--course ID_OR_PATH!")
    action(
        "import",
        roster.import_,
        *("roster:FILE", _YES, "sheet:--sheet NAME", "name_column:--name-column COLUMN..."),
        *(f"{name}_column:--{name}-column COLUMN" for name in ("id", "email", "roll", "status", "class")),
        *("header_row:--header-row ROW", "only_class:--only-class NAME...", "all_classes:--all-classes"),
    )
    action("list", reports.list_, _JSON)
    action("codes", roster.codes, _STUDENTS, "html:--html FILE")
    details = ("id:--id ID", "email:--email EMAIL", "roll:--roll N")
    action("add", roster.add, "student_name:NAME", *details)
    action("edit", roster.edit, _STUDENT, "student_name:--name NAME", *details)
    action("replace-code", roster.replace_code, _STUDENT)
    action("transfer", roster.transfer, _STUDENT, "to_class:--to CLASS!")
    action("left", roster.left, "who_left:STUDENT?")
    action("back", roster.back, _STUDENT)
    action("require-pin", roster.require_pin, "switch:on|off?", SEVERAL)
    action("reset-pin", roster.reset_pin, _STUDENT)
    _add_term_actions(action)
    _add_exam_actions(add_group(actions, say, "exam"))
    _add_exercise_actions(add_group(actions, say, "exercise"))
    action("excuse", directives.excuse, _EXERCISE, _STUDENTS, SEVERAL)
    action("note", directives.note, "text:TEXT", _STUDENTS, SEVERAL)
    action("lower", directives.lower, _STUDENTS)
    action("contact", directives.contact, "contact:TEXT", SEVERAL)
    action("ai", directives.ai, "switch:on|off", _STUDENTS, SEVERAL)
    action(
        "policy",
        directives.policy,
        *("provider:--provider gemini|openai|none", "model:--model NAME", "base_url:--base-url URL"),
        *("embedding_model:--embedding-model NAME", "timeout:--timeout SECONDS"),
        *("daily_cap:--daily-cap TOKENS", "placement:--placement on|off", SEVERAL),
    )
    action("publish", upkeep.publish, "course:COURSE?", SEVERAL)
    action(
        "report",
        reports.report,
        *("csv:--csv FILE", "xlsx:--xlsx FILE", "moodle:--moodle FILE"),
        *("separator:--separator semicolon|comma", "moodle_key:--moodle-key email|id"),
        "moodle_max:--moodle-max NUMBER",
    )
    _add_report_actions(action)
    action("check", reports.check, _STUDENTS, "exercise:--exercise EXERCISE...", "unconfined:--yes")
    action("export", reports.export, _STUDENT, "file_out:FILE")
    action("delete", roster.delete, _STUDENT, _YES)
    action("passphrase", upkeep.passphrase, "remove:--remove")
    action("backup", upkeep.backup, "file_out:FILE")
    action("restore", None, "backup:FILE", "new_folder:--folder DIR")
    action("move", upkeep.move, "new_folder:DIR")


def _add_term_actions(action: Callable[..., object]) -> None:
    action("pace", coursework.pace, "pace:LESSON?", _STUDENTS, SEVERAL)
    dates = "start:--start DATE", "due:--due DATE"
    action(
        "assign",
        coursework.assign,
        *("lessons:LESSON?", "single:--exercise EXERCISE...", *dates, "title:--title TEXT", _STUDENTS, SEVERAL),
    )
    action("assignments", coursework.assignments, _JSON)
    action("withdraw", coursework.withdraw, "assignment:ASSIGNMENT")
    action("reschedule", coursework.reschedule, "assignment:ASSIGNMENT", *dates)
    action("redo", coursework.redo, _EXERCISE, "redo_note:--note TEXT", "due:--due DATE", _STUDENTS, SEVERAL)
    action("code", coursework.code, _STUDENT, _EXERCISE)
    action("comment", coursework.comment, _STUDENT, _EXERCISE, "line:--line N!", "comment:TEXT")
    action("comments", coursework.comments, _STUDENTS)
    action(
        "term",
        terms.term,
        *("term_name:NAME", "term_lessons:--lessons FIRST..LAST", _SCALE, "term_exam:--exam NAME..."),
        *("weights:--weights EXERCISES:EXAMS", "late:--late PERCENT", "guided:--guided PERCENT"),
        *("placed:--placed zero|full|omit", "ends:--ends DATE", "remove_term:--remove", _YES, SEVERAL),
    )
    action("terms", terms.terms, _JSON)
    action(
        "override",
        terms.override,
        *(_STUDENT, "grade:GRADE", "term_name:--term NAME", "exam_name:--exam NAME", "reason:--reason TEXT"),
    )


def _add_report_actions(action: Callable[..., object]) -> None:
    term, unconfined = "term_name:--term NAME", "unconfined:--yes"
    action(
        "grades",
        term_reports.grades,
        *(term, "whose_sum:--student STUDENT...", _JSON, "export_scale:--scale NUMBER", "with_left:--with-left"),
        *("grades_csv:--csv FILE", "grades_xlsx:--xlsx FILE", "moodle:--moodle FILE"),
        *("separator:--separator semicolon|comma", "moodle_key:--moodle-key email|id", unconfined),
    )
    action("pages", term_reports.pages, "file_out:FILE", term, _STUDENTS, unconfined)
    action("similar", term_reports.similar, "exercise:--exercise ID...", _STUDENTS, _JSON)
    action("hardest", term_reports.hardest, "days:--days N", _JSON)
    action("overview", None, "classes:--class NAME...", _JSON)


def _add_exam_actions(action: Callable[..., object]) -> None:
    name, questions, minutes = "exam_name:NAME", "questions:--exercise ID+", "minutes:--minutes N"
    rest = _SCALE, "points:--points N+"
    action("create", exams.create, name, f"{questions}!", f"{minutes}!", *rest, "exam_term:--term NAME", SEVERAL)
    action("edit", exams.edit, name, questions, minutes, *rest, SEVERAL)
    action("list", exams.list_, _JSON)
    action("show", exams.show, name)
    action("start", exams.start, name, _STUDENTS, SEVERAL)
    action("status", exams.status, name, _JSON)
    action("extra", exams.extra, name, _STUDENT, "extra_minutes:--minutes N!")
    action("close", exams.close, name, _STUDENTS, SEVERAL)
    action("make-up", exams.make_up, name, "make_up_students:--student STUDENT...")
    action("results", exams.results, name, "whole_paper:--student STUDENT...", _JSON, "unconfined:--yes")
    action("mark-again", exams.mark_again, name)
    action("remove", exams.remove, name, _YES)


def _add_exercise_actions(action: Callable[..., object]) -> None:
    form = (
        *("statement:--statement TEXT", "statement_file:--statement-file FILE", "input:--input TEXT..."),
        *("inputs_file:--inputs-file FILE", "own_lesson:--lesson LESSON", "function:--function NAME"),
        *("starter:--starter FILE", "visible:--visible N"),
    )
    action("add", own_exercises.add, "own_title:TITLE", "solution:--solution FILE!", *form, SEVERAL)
    action("edit", own_exercises.edit, _EXERCISE, "own_title:--title TEXT", "solution:--solution FILE", *form, SEVERAL)
    action("list", own_exercises.list_, _JSON)
    action("show", own_exercises.show, _EXERCISE)
    action("remove", own_exercises.remove, _EXERCISE, SEVERAL)


def run(options: argparse.Namespace, say: Translator) -> int:
    if options.action == "overview":
        return term_reports.overview(options, say)
    if options.perform is None:
        return upkeep.init(options, say) if options.action == "init" else upkeep.restore(options, say)
    rooms = [unlocked(known, say) for known in chosen_classes(options)]
    if len(rooms) == 1:
        return _perform(rooms[0], options, say)
    statuses = []
    for room in rooms:
        tell(say("classroom.in_class", name=room.name))
        try:
            statuses.append(_perform(room, options, say))
        except EscolaError as error:  # The other classes still get it.
            warn(say("classroom.failed_in_class", name=room.name, cause=error.sentence(say)))
            statuses.append(2)
    return max(statuses)


def _perform(room: Classroom, options: argparse.Namespace, say: Translator) -> int:
    status: int | None = options.perform(room, options, say)
    if room.problem:
        warn(room.problem.sentence(say))
    return status or 0
