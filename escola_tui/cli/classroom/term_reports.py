"""The actions of `escola class` that close a term or prepare a lesson. Each collects first."""

import itertools
import re
import shutil
import textwrap
from argparse import Namespace
from typing import TYPE_CHECKING

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.plan import Term
from escola_tui.classroom.teacher import typed_values
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.sending import Recipients
from escola_tui.cli.classroom.arguments import recipients
from escola_tui.cli.classroom.code_listing import with_line_numbers
from escola_tui.cli.classroom.reports import collected, files_asked_for, may_mark, warn_of_left_out
from escola_tui.cli.terminal import print_json, print_table, progress_bar, tell, warn

if TYPE_CHECKING:
    from escola_tui.classroom.reports.copying.pairs import SimilarPair
    from escola_tui.classroom.reports.grades.marking import TermGrade

_PAIRS_SHOWN = 10
_MOST_DAYS = 999


def grades(room: Classroom, options: Namespace, say: Translator) -> int:
    from escola_tui.classroom.reports.grades import explanation, export

    term, chosen, files = _term(room, options.term), recipients(room, options), files_asked_for(room, options)
    scale = typed_values.scale(options.scale) if options.scale else term.scale
    if term.exams and not may_mark(room, options, say):
        return 1
    collected(room, say)
    found = _graded(room, term, chosen, say, with_left=options.with_left)
    rules, contents = room.terms.rules(term, say), {}
    if "csv" in files:
        contents["csv"] = export.grades_csv(found, say, scale, "," if options.separator == "comma" else ";")
    if "xlsx" in files:
        contents["xlsx"] = export.grades_xlsx(found, rules, say, scale)
    if "moodle" in files:
        moodle = export.grades_moodle(found, say, scale, options.moodle_key)
        contents["moodle"] = moodle.data
        warn_of_left_out(moodle, say)
    report = warn if options.json else tell
    for kind, file in files.items():
        write_atomically(file, contents[kind])
        report(say("classroom.written", path=file))
    if "moodle" in files:
        report(say("grades.moodle_scale", scale=explanation.figure(scale, say)))
    if options.json:
        print_json([_grade_as_json(grade, scale, say) for grade in found])
    elif chosen and not files:
        for grade in found:
            tell("\n  ".join([f"{grade.student.name} · {term.name}", *explanation.sum_of(grade, say)]) + "\n")
            print_table([[f"  {title}", *rest] for title, *rest in explanation.details_of(grade, say)])
    elif not files:
        tell("\n  ".join([term.name, *rules]) + "\n")
        print_table(export.grades_as_text(found, say, scale))
    return 0


def pages(room: Classroom, options: Namespace, say: Translator) -> int:
    from escola_tui.classroom.reports.printable.student_page import current_term, student_pages

    room.upkeep.require_private(file := typed_values.file_to_write(options.file))
    chosen = recipients(room, options)
    collected(room, say)
    term = room.terms.called(options.term) if options.term else current_term(room.terms.all(), room.summaries())
    if term and term.exams and not may_mark(room, options, say):
        return 1
    found = _graded(room, term, chosen, say) if term else []
    summaries = [one for one in room.summaries(with_left=bool(chosen)) if not chosen or one.student.key in chosen]
    if not summaries:
        raise BadInput("classroom.no_students")
    with progress_bar(say("copying.reading")) as on_progress:
        write_atomically(file, student_pages(room, room.name, summaries, say, found, on_progress).encode())
    tell(say("page.written", path=file))
    return 0


def similar(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.classroom.reports.copying.pairs import similar_pairs

    of_exams = {name for exam in room.plan.all_exams().values() for name in exam.exercises}
    exercises = [name if name in of_exams else room.exercise_called(name) for name in options.exercise or ()]
    chosen = recipients(room, options)
    collected(room, say)
    with progress_bar(say("copying.reading")) as on_progress:
        pairs = similar_pairs(room, room.plan, exercises or None, on_progress)
    pairs = [pair for pair in pairs if not chosen or {pair.first.student.key, pair.second.student.key} & {*chosen}]
    if options.json:
        print_json([_pair_as_json(room, pair, say) for pair in pairs])
        return
    for pair in pairs[:_PAIRS_SHOWN]:
        tell(f"{pair.title(room.course, say)} [{pair.exercise}]\n{pair.why(say)}\n")
        tell("\n".join(_side_by_side(pair)) + "\n")
    if len(pairs) > _PAIRS_SHOWN:
        tell(say("copying.more", count=len(pairs) - _PAIRS_SHOWN))
    tell(say("copying.caveat" if pairs else "copying.none"))


def hardest(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.classroom.reports import hardest as week
    from escola_tui.curriculum.files import pick

    typed = str(week.WEEK) if options.days is None else options.days.strip()
    if not re.fullmatch(r"[1-9][0-9]{0,2}", typed):
        raise BadInput("hardest.bad_days", found=typed[:20], limit=_MOST_DAYS)
    collected(room, say)
    with progress_bar(say("copying.reading")) as on_progress:
        found, course = week.hardest(room, int(typed), on_progress=on_progress), room.course
    if options.json:
        print_json(found.as_json(course, say))
        return
    lines = [say("hardest.exercises")] if found.exercises else []
    for exercise in found.exercises:
        lines += ["", f"{course.exercise_title(exercise.exercise, say.locale)} · {exercise.sentence(say)}"]
        for mistake in exercise.mistakes:
            lines.append(f"  {say('hardest.students', count=mistake.students)}: {mistake.name(course, say)}")
            lines += [f"  {line}" for line in with_line_numbers(mistake.code).split("\n")]
    lines += ["", say("hardest.questions")] if found.questions else []
    for asked in found.questions:
        lines += ["", f"{course.lessons[asked.lesson].title(say.locale)} · {asked.sentence(say)}"]
        lines += [f"  {line}" for line in with_line_numbers(pick(asked.question.code, say.locale)).split("\n")]
        lines += [
            f"  {say('hardest.answer')}",
            textwrap.indent(pick(asked.question.answer, say.locale).rstrip(), "    "),
        ]
    tell("\n".join(lines).strip() or say("hardest.none", count=int(typed)))


def overview(options: Namespace, say: Translator) -> int:
    """List every class. One that cannot be opened is reported, and the others are still shown."""
    from dataclasses import asdict

    from escola_tui.base.errors import EscolaError
    from escola_tui.classroom.reports.overview import headers, overview_of
    from escola_tui.classroom.teacher.classes import classes_named
    from escola_tui.cli.classroom.class_option import unlocked

    names = [*(options.chosen or ()), *(getattr(options, "class") or ())]
    classes, found = classes_named(paths.home(), names, every=not names), []
    for known in classes:
        try:
            room = unlocked(known, say)
            found.append(overview_of(room.name, collected(room, say, thorough=False), say))
            problem = room.problem
        except EscolaError as error:
            problem = error
        if problem:
            warn(f"{known.name}: {problem.sentence(say)}")
    if options.json:
        print_json([asdict(one) for one in found])
    else:
        print_table([headers(say), *(one.cells() for one in found)])
    return 0 if len(found) == len(classes) else 2


def _term(room: Classroom, name: str | None) -> Term:
    """Find the term that `--term` names, or the only one."""
    if name is not None:
        return room.terms.called(name)
    if len(terms := room.terms.all()) != 1:
        raise BadInput("grades.which_term" if terms else "grades.no_term", known="; ".join(one.name for one in terms))
    return terms[0]


def _graded(
    room: Classroom, term: Term, chosen: Recipients, say: Translator, *, with_left: bool = False
) -> list["TermGrade"]:
    from escola_tui.classroom.reports.grades.marking import term_grades

    with progress_bar(say("grades.marking")) as on_progress:
        found = term_grades(room, term, on_progress, with_left=with_left or bool(chosen))
    return [grade for grade in found if not chosen or grade.student.key in chosen]


def _grade_as_json(grade: "TermGrade", scale: float, say: Translator) -> dict[str, object]:
    from escola_tui.classroom.reports.grades.explanation import sum_of

    student, override = grade.student, grade.override
    return {
        "id": student.id,
        "name": student.name,
        "grade": grade.grade(scale),
        "scale": scale,
        "computed": grade.computed(scale),
        "override": {"grade": grade.grade(scale), "reason": override.reason} if override else None,
        "parts": [
            {"kind": part.kind, "earned": round(part.earned, 4), "possible": part.possible, "weight": part.weight}
            for part in grade.parts
        ],
        "exercises": [
            {"id": one.exercise, "mark": one.mark, "credit": one.credit, "late": one.late, "guided": one.guided}
            | {"passed_on": one.on.isoformat() if one.on else None}
            for one in grade.exercises
        ],
        "exams": [
            {"name": one.name, "grade": one.grade, "scale": one.scale, "counts": one.counts} for one in grade.exams
        ],
        "sum": sum_of(grade, say),
        "email": student.email,
        "roll": student.roll,
        "left": grade.has_left,
    }


def _pair_as_json(room: Classroom, pair: "SimilarPair", say: Translator) -> dict[str, object]:
    both = pair.first, pair.second
    return {
        "exercise": pair.exercise,
        "students": [one.student.id or one.student.email or one.student.name for one in both],
        "score": pair.score,
        "why": pair.why(say),
        "title": pair.title(room.course, say),
        "exam": pair.exam or None,
        "names": [one.student.name for one in both],
        "times": [one.at.isoformat(timespec="seconds") for one in both],
        "code": [one.code for one in both],
        "lines": [sorted(lines) for lines in pair.lines],
    }


def _side_by_side(pair: "SimilarPair") -> list[str]:
    from rich.cells import chop_cells, set_cell_size

    width = max(20, (shutil.get_terminal_size().columns - 2) // 2)
    sides = (
        [f"  {one.student.name}", *with_line_numbers(one.code, marked).split("\n")]
        for one, marked in zip((pair.first, pair.second), pair.lines, strict=True)
    )
    left, right = ([piece for line in side for piece in chop_cells(line, width)] for side in sides)
    return [f"{set_cell_size(a, width)}  {b}".rstrip() for a, b in itertools.zip_longest(left, right, fillvalue="")]
