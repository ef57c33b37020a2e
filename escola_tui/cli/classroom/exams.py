"""`escola class exam`."""

import textwrap
from argparse import Namespace
from collections.abc import Sequence

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.marks import ExamResult, Presence
from escola_tui.classroom.records.plan import DEFAULT_SCALE, Exam
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.teacher import typed_values as typed
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.exams import wording
from escola_tui.cli.classroom.arguments import recipients
from escola_tui.cli.classroom.code_listing import with_line_numbers
from escola_tui.cli.classroom.coursework import tell_uptake
from escola_tui.cli.classroom.reports import collected, may_mark
from escola_tui.cli.classroom.terms import confirmed
from escola_tui.cli.terminal import print_json, print_table, progress_bar, tell, warn


def create(room: Classroom, options: Namespace, say: Translator) -> None:
    term = None if options.term is None else room.terms.called(options.term)
    scale = DEFAULT_SCALE if options.scale is None else typed.scale(options.scale)
    points = [typed.number(text) for text in options.points or ()]
    exam = room.exams.create(options.name, options.exercise, typed.minutes(options.minutes), scale, points)
    if term:
        room.terms.save(term.name, exams=[*term.exams, exam.id])
    _tell_questions(room, exam, say)
    tell(say("exam.created", name=exam.name))
    tell_uptake({student: taken for student, taken in room.uptake().items() if taken == "too_old"}, say)


def edit(room: Classroom, options: Namespace, say: Translator) -> None:
    minutes = None if options.minutes is None else typed.minutes(options.minutes)
    scale = None if options.scale is None else typed.scale(options.scale)
    points = options.points and [typed.number(text) for text in options.points]
    exam = room.exams.edit(options.name, options.exercise, minutes, scale, points)
    _tell_questions(room, exam, say)
    if room.exams.state(exam) != "draft":
        tell(say("exam.edited_after_start"))


def show(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.classroom.teacher.exams.papers import asked_exercises, task_of

    exam = room.exams.called(options.name)
    tell(wording.heading(exam, room.exams.state(exam), say))
    for line, asked in zip(
        wording.questions(room.course, room.plan, exam, say), asked_exercises(room.course, room.plan, exam), strict=True
    ):
        prompt = task_of(asked, room.course, room.course.locale_for(say.locale), seed=0).prompt
        tell(f"\n{line}\n{textwrap.indent(prompt.strip(), '   ')}")


def list_(room: Classroom, options: Namespace, say: Translator) -> None:
    exams = room.exams.all()
    if options.json:
        shown = {"name", "exercises", "minutes", "scale", "points"}
        rows = [exam.model_dump(include=shown) | {"state": room.exams.state(exam)} for exam in exams]
        print_json(rows)
    else:
        tell("\n".join(wording.heading(exam, room.exams.state(exam), say) for exam in exams) or say("exam.none"))


def remove(room: Classroom, options: Namespace, say: Translator) -> int:
    exam = room.exams.called(options.name)
    if room.exams.state(exam) != "draft" and not confirmed(say("exam.ask_remove", name=exam.name), options, say):
        return 1
    tell(say("exam.removed", name=room.exams.remove(options.name).name))
    return 0


def start(room: Classroom, options: Namespace, say: Translator) -> None:
    with progress_bar(say("exam.making_papers")) as on_progress:
        _tell_called(room, options.name, room.exams.start(options.name, recipients(room, options), on_progress), say)


def make_up(room: Classroom, options: Namespace, say: Translator) -> None:
    collected(room, say)
    with progress_bar(say("exam.making_papers")) as on_progress:
        _tell_called(room, options.name, room.exams.make_up(options.name, recipients(room, options), on_progress), say)


def extra(room: Classroom, options: Namespace, say: Translator) -> None:
    student, minutes = room.student_called(options.student), typed.minutes(options.minutes)
    room.exams.extra_time(options.name, student.key, minutes)
    tell(say("exam.extra_given", name=student.name, count=minutes))


def close(room: Classroom, options: Namespace, say: Translator) -> None:
    room.exams.close(options.name, to := recipients(room, options))
    tell(say("exam.closed", name=room.exams.called(options.name).name, to=room.names_of(to, say)))


def status(room: Classroom, options: Namespace, say: Translator) -> None:
    exam = room.exams.called(options.name)
    collected(room, say)
    everyone = room.exams.presence(options.name)
    if options.json:
        print_json([_presence_as_json(one) for one in everyone])
        return
    tell(wording.heading(exam, room.exams.state(exam), say))
    print_table([[one.student.name, wording.standing(one, say)] for one in everyone])


def results(room: Classroom, options: Namespace, say: Translator) -> int:
    exam, chosen = room.exams.called(options.name), recipients(room, options)
    if not may_mark(room, options, say):
        return 1
    collected(room, say)
    with progress_bar(say("exam.marking")) as on_progress:
        marked = room.exams.results(options.name, on_progress, of=chosen)
    if options.json:
        print_json([_result_as_json(result) for result in marked])
    elif chosen:
        for result in marked:
            _tell_paper(result, say)
    else:
        tell(wording.heading(exam, room.exams.state(exam), say))
        print_table(wording.table(marked, say))
    if room.exams.state(exam) == "open":
        warn(say("exam.still_open", name=exam.name))
    return 0


def mark_again(room: Classroom, options: Namespace, say: Translator) -> None:
    room.exams.mark_again(options.name)
    tell(say("exam.marked_again", name=room.exams.called(options.name).name))


def _tell_questions(room: Classroom, exam: Exam, say: Translator) -> None:
    lines = wording.questions(room.course, room.plan, exam, say)
    tell("\n  ".join([wording.heading(exam, room.exams.state(exam), say), *lines]))


def _tell_called(room: Classroom, name: str, students: Sequence[Student], say: Translator) -> None:
    exam = room.exams.called(name)
    to = None if len(students) == len(room.students) else [student.key for student in students]
    tell(room.sent_sentence(to, say))
    tell(say("exam.started", name=exam.name, minutes=exam.minutes))
    for other in room.exams.all():
        if other != exam and room.exams.state(other) == "open":
            warn(say("exam.another_is_open", name=other.name))


def _tell_paper(result: ExamResult, say: Translator) -> None:
    tell(f"{result.student.name} · {wording.grade(result, say)} · {wording.remarks(result, say)}")
    for number, answer in enumerate(result.answers, 1):
        tell(f"\n{number}. {answer.title} · {wording.score(answer, say)}")
        tell(f"{textwrap.indent(answer.prompt.strip(), '   ')}\n\n{with_line_numbers(answer.code)}")


def _presence_as_json(presence: Presence) -> dict[str, object]:
    return {
        "id": presence.student.id,
        "name": presence.student.name,
        "status": presence.attendance,
        "entered": presence.entered and presence.entered.isoformat(timespec="seconds"),
        "make_up": presence.is_make_up,
        "extra_minutes": presence.extra_minutes,
        "minutes_left": presence.minutes_left,
        "answered": presence.answered,
        "seen": presence.irregularities,
    }


def _result_as_json(result: ExamResult) -> dict[str, object]:
    questions = [
        {"exercise": one.exercise, "title": one.title, "points": round(one.points, 2), "earned": round(one.earned, 2)}
        | {"cases_passed": one.score.passed, "cases": one.score.total, "note": one.score.note, "code": one.code}
        for one in result.answers
    ]
    grades = {"grade": result.grade, "scale": result.scale, "earned": result.earned}
    reason = result.override.reason if result.override else None
    return _presence_as_json(result.presence) | grades | {"override_reason": reason, "questions": questions}
