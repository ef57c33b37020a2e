"""A term's rules, and one grade's sum, in words. All of it is literal text."""

from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.marks import rounded
from escola_tui.classroom.records.plan import ClassPlan, Term
from escola_tui.classroom.reports.grades.marking import (
    GradedExam,
    GradedExercise,
    GradePart,
    TermGrade,
    lessons_of,
)
from escola_tui.curriculum.course import Course


def figure(number: float | None, say: Translator) -> str:
    """Write a grade with no needless zero and the language's decimal mark, or a dash for none."""
    if number is None:
        return "–"
    return f"{rounded(number):.2f}".rstrip("0").rstrip(".").replace(".", say.decimal_mark)


def rules_of(term: Term, plan: ClassPlan, course: Course, say: Translator) -> list[str]:
    lessons = [course.lessons[name].title(say.locale) for name in lessons_of(term, course)]
    exams = [exam.name for name in term.exams if (exam := plan.all_exams().get(name))]
    scale = figure(term.scale, say)
    rules = [say("grades.rule_lessons", count=len(lessons), first=lessons[0], last=lessons[-1], scale=scale)]
    if exams:
        share = term.exams_weight / (term.exercises_weight + term.exams_weight or 1)
        weights = {"exercises": _percent(1 - share, say), "exams": _percent(share, say)}
        rules.append(say("grades.rule_weights", count=len(exams), names=say.join(exams), **weights))
    for name, credit in (("late", term.late), ("guided", term.guided)):
        rules.append(
            say(f"grades.rule_{name}_full" if credit == 1 else f"grades.rule_{name}", share=_percent(credit, say))
        )
    rules += [say(f"grades.rule_placed_{term.placed}"), say("grades.rule_excused_and_redo")]
    return rules + ([say("grades.rule_ends", day=term.ends)] if term.ends else [])


def sum_of(grade: TermGrade, say: Translator) -> list[str]:
    """Return the lines that lead to a grade: each part, the sum, and the override."""
    scale, lines = grade.term.scale, []
    if not grade.has_work:
        lines.append(say("grades.no_work"))
    elif (computed := grade.computed()) is None:
        lines.append(say("grades.nothing_counts"))
    else:
        lines += [_part(grade, part, say) for part in grade.parts]
        addends = (f"{figure(part.share * scale, say)} × {_percent(part.weight, say)}" for part in grade.parts)
        total = f"{' + '.join(addends)} = {figure(computed, say)}" if len(grade.parts) > 1 else figure(computed, say)
        lines.append(say("grades.sum", sum=total, scale=figure(scale, say)))
    if grade.override:
        values = {"grade": figure(grade.grade(), say), "reason": one_line(grade.override.reason)}
        lines.append(say("grades.overridden", day=grade.override.at.astimezone(), **values))
    return lines


def details_of(grade: TermGrade, say: Translator) -> list[tuple[str, str, str]]:
    """Return a row for each exercise and exam: its title, how it went, and what it earned."""
    title = grade.summary.course.exercise_title
    rows = [(title(one.exercise, say.locale), mark_name(one, say), figure(one.credit, say)) for one in grade.exercises]
    return rows + [
        (exam.name, _exam(exam, say), figure(exam.share if exam.counts else None, say)) for exam in grade.exams
    ]


def mark_name(graded: GradedExercise, say: Translator) -> str:
    words = [say(f"grades.mark_{graded.mark}")]
    words += [say("grades.mark_guided")] if graded.guided else []
    words += [say("grades.mark_late")] if graded.late else []
    return ", ".join(words)


def _part(grade: TermGrade, part: GradePart, say: Translator) -> str:
    result = figure(part.share * grade.term.scale, say)
    if part.kind == "exams":
        exams = "; ".join(f"{exam.name}: {_exam(exam, say)}" for exam in grade.exams if exam.counts)
        return say("grades.part_exams", count=part.possible, exams=exams, grade=result)
    counts = {
        "late": sum(one.late and one.mark in ("passed", "credited") for one in grade.exercises),
        "guided": sum(one.guided and one.mark == "passed" for one in grade.exercises),
        **{
            mark: sum(one.mark == mark for one in grade.exercises)
            for mark in ("credited", "placed", "excused", "redo", "after_end")
        },
    }
    if grade.term.placed == "omit":
        counts["placed_omitted"] = counts.pop("placed")
    notes = ", ".join(say(f"grades.count_{name}", count=count) for name, count in counts.items() if count)
    earned = say("grades.out_of", grade=figure(part.earned, say), scale=part.possible)
    return say("grades.part_exercises", earned=f"{earned} ({notes})" if notes else earned, grade=result)


def _exam(exam: GradedExam, say: Translator) -> str:
    if exam.grade is None:
        return say("grades.exam_absent" if exam.counts else "grades.exam_not_given")
    return say("grades.out_of", grade=figure(exam.grade, say), scale=figure(exam.scale, say))


def _percent(share: float, say: Translator) -> str:
    return f"{figure(100 * share, say)}%"
