"""The actions of `escola class` that read the students' work. Each collects first."""

import textwrap
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import file_to_write, grade_maximum
from escola_tui.cli.classroom.arguments import recipients
from escola_tui.cli.terminal import agrees, at_a_terminal, print_json, print_table, progress_bar, tell, warn

if TYPE_CHECKING:
    from escola_tui.classroom.reports.spreadsheets import MoodleFile

_SKIPPED_FILES_SHOWN = 20


def collected(room: Classroom, say: Translator, *, thorough: bool = True) -> list[Summary]:
    with progress_bar(say("classroom.collecting")) as on_progress:
        skipped_files = room.collect(on_progress, thorough=thorough).skipped_files
    for skipped_file in skipped_files[:_SKIPPED_FILES_SHOWN]:
        warn(skipped_file.sentence(say))
    if len(skipped_files) > _SKIPPED_FILES_SHOWN:
        warn(say("classroom.more_files", count=len(skipped_files) - _SKIPPED_FILES_SHOWN))
    return room.summaries()


def may_mark(room: Classroom, options: Namespace, say: Translator) -> bool:
    """Where the kernel cannot confine the answers, say so, and at a terminal ask."""
    from escola_tui.classroom.reports.recheck import must_ask

    if options.yes or not must_ask(room.course):
        return True
    warn(say("classroom.recheck_unconfined"))
    return not at_a_terminal() or agrees(say("classroom.ask_recheck"), say)


def files_asked_for(room: Classroom, options: Namespace) -> dict[str, Path]:
    """Return the files that `--csv`, `--xlsx` and `--moodle` name, by kind."""
    kinds = [kind for kind in ("csv", "xlsx", "moodle") if getattr(options, kind) is not None]
    files = {kind: file_to_write(getattr(options, kind)) for kind in kinds}
    for file in files.values():
        room.upkeep.require_private(file)
    return files


def warn_of_left_out(moodle: "MoodleFile", say: Translator) -> None:
    if moodle.left_out:
        names = say.join([student.name for student in moodle.left_out])
        warn(say("classroom.moodle_left_out", column=say(f"classroom.moodle_{moodle.key}"), names=names))


def list_(room: Classroom, options: Namespace, say: Translator) -> None:
    summaries = collected(room, say, thorough=False)
    if options.json:
        print_json([_as_json(summary, say) for summary in summaries])
    elif not summaries:
        tell(say("classroom.no_students"))
    else:
        headers = [say(f"classroom.column_{name}") for name in ("name", "id", "lessons", "status", "heard", "reason")]
        summaries = sorted(summaries, key=lambda summary: summary.urgency)
        rows = [headers, *(_as_row(summary, say) for summary in summaries)]
        if any(summary.student.roll is not None for summary in summaries):
            rolls = [say("classroom.column_roll"), *(summary.student.roll_text for summary in summaries)]
            rows = [[roll, *row] for roll, row in zip(rolls, rows, strict=True)]
        print_table(rows)


def report(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.classroom.reports import spreadsheets

    if not (files := files_asked_for(room, options)):
        raise BadInput("classroom.which_report")
    maximum = grade_maximum(options.moodle_max or "100")
    summaries, contents = collected(room, say), {}
    if "csv" in files:
        contents["csv"] = spreadsheets.grid_csv(
            room.course, summaries, say, "," if options.separator == "comma" else ";"
        )
    if "xlsx" in files:
        contents["xlsx"] = spreadsheets.grid_xlsx(room.course, summaries, say)
    if "moodle" in files:
        moodle = spreadsheets.moodle_csv(room.course, summaries, say, options.moodle_key, maximum)
        contents["moodle"] = moodle.data
        warn_of_left_out(moodle, say)
    for kind, file in files.items():
        write_atomically(file, contents[kind])
        tell(say("classroom.written", path=file))
    if "moodle" in files:
        tell(say("classroom.moodle_maximum", maximum=maximum))


def check(room: Classroom, options: Namespace, say: Translator) -> int:
    from escola_tui.classroom.reports.recheck import check_again, must_ask

    students = recipients(room, options)
    exercises = [room.exercise_called(name) for name in options.exercise] if options.exercise else None
    if must_ask(room.course) and not options.yes:
        warn(say("classroom.recheck_unconfined"))
        if not at_a_terminal():
            raise BadInput("classroom.recheck_needs_yes")
        if not agrees(say("classroom.ask_recheck"), say):
            return 1
    collected(room, say)
    with progress_bar(say("classroom.checking")) as on_progress:
        findings = check_again(room, students, exercises, on_progress, among=room.summaries(with_left=bool(students)))
    flagged = [finding for finding in findings if finding.verdict != "holds"]
    for finding in flagged:
        tell(f"{finding.student.name} · {finding.sentence(room.course, say, with_id=True)}")
        if finding.verdict == "fails_fresh" and (card := finding.card(say)):
            tell(textwrap.indent(card.replace(advice="").as_text(), "    "))
    tell(say("classroom.recheck_totals", checked=len(findings), flagged=len(flagged)))
    return 1 if flagged else 0


def export(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.classroom.bundle import export_student

    key = room.student_called(options.student).key
    room.upkeep.require_private(file := file_to_write(options.file))
    collected(room, say)
    for summary in room.summaries(with_left=True):
        if summary.student.key == key:
            export_student(room.name, summary, room.entries(key), file, room.plan)
            tell(say("classroom.exported", name=summary.student.name, path=file))


def _as_row(summary: Summary, say: Translator) -> list[str]:
    notes = summary.help_lines_shown(say), summary.reason(say), summary.lateness(say), summary.guidance(say)
    return [
        *(summary.student.name, summary.student.id, f"{summary.mastered}/{len(summary.lessons)}"),
        *(summary.status_name(say), summary.heard_ago(say)),
        " · ".join(filter(None, (*notes, *summary.notices(say)))),
    ]


def _as_json(summary: Summary, say: Translator) -> dict[str, object]:
    student, tally = summary.student, summary.tally
    return {
        "id": student.id,
        "name": student.name,
        "email": student.email,
        "code": student.code,
        "lesson": tally.lesson,
        "exercise": tally.exercise,
        "passed": summary.passed,
        "deferred": summary.deferred,
        "excused": summary.excused,
        "joined": summary.joined,
        "status": summary.status,
        "reason": summary.reason(say),
        "hand": summary.hand,
        "last_heard": tally.heard.isoformat(timespec="seconds") if tally.heard else None,
        "levels": tally.levels,
        "overdue": summary.overdue_lessons,
        "ai_allowed": summary.ai_allowed,
        "help_lines_shown": summary.help_lines.at.isoformat(timespec="seconds") if summary.help_lines else None,
        "roll": student.roll,
        "put_off": summary.put_off,
        "guided": summary.guided,
        "rung": summary.rung,
        "rungs": tally.rungs,
        "diagnosis": tally.diagnosis or None,
        "exam": summary.exam,
        "assignments": [
            {
                "id": one.assignment.id,
                "done": one.done,
                "late": one.late,
                "overdue": one.overdue,
                "missing": one.missing,
            }
            for one in summary.assignments
        ],
        "to_redo": summary.to_redo,
        "new_answers": [answer.text for answer in summary.new_answers],
        "pastes": tally.pastes,
    }
