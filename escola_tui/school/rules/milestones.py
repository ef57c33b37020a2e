"""What the school says when a lesson, a project or a unit is finished."""

from escola_tui.curriculum.files import Unit, pick
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import requirements
from escola_tui.school.rules import extra_practice, programs


def mark_lesson(builder: StepBuilder, lesson: str) -> None:
    """Tell of a lesson that was just finished, or of its unit if it was the last one left there."""
    course, state, title = builder.course, builder.state, builder.context.titles((lesson,))
    if left := extra_practice.unfinished(course, state, lesson):
        _hand_over_project(builder, lesson)
        builder.speak("guide", builder.say("school.lesson_put_off", title=title, count=len(left)))
        return
    unit = next((unit for unit in course.file.units if lesson in unit.lessons), None)
    offered = requirements.offered_lessons(course, state)
    owed = [name for name in unit.lessons if name in course.lessons and name not in offered] if unit else []
    done = sum(name in state.mastery for name in owed)
    if unit and done == len(owed):
        _mark_unit(builder, unit, invite=course.lessons[lesson].file.project is None)
    else:
        name = pick(unit.title, builder.context.locale) if unit else ""
        tally = builder.say("milestones.in_unit", title=name, done=done, total=len(owed)) if unit else ""
        builder.speak("right", builder.say("school.lesson_done", title=title), tally)
    _hand_over_project(builder, lesson)
    extra_practice.offer_harder(builder, lesson)


def _mark_unit(builder: StepBuilder, unit: Unit, *, invite: bool) -> None:
    """Say what the student did in a unit, and what they can now build."""
    course, say, locale = builder.course, builder.say, builder.context.locale
    solved = sum(
        work.passed for exercise, work in builder.state.work.items() if course.lesson_of.get(exercise) in unit.lessons
    )
    parts = [
        f"**{say('milestones.solved', count=solved)}**" if solved else "",
        pick(unit.can_build, locale).strip(),
        say("school.unit_invitation") if invite else "",
    ]
    number, total = course.file.units.index(unit) + 1, len(course.file.units)
    title = say("milestones.unit_done", number=number, total=total, title=pick(unit.title, locale))
    builder.speak("ending", " ".join(filter(None, parts)), title)


def _hand_over_project(builder: StepBuilder, lesson_id: str) -> None:
    """Keep a project's last stage as one of the student's own programs, and suggest where to take it."""
    lesson, locale = builder.course.lessons[lesson_id], builder.context.locale
    project = lesson.file.project
    if project is None or not lesson.required:
        return
    code = builder.context.draft(builder.state, lesson.required[-1].id)
    name = programs.free_name(builder.state, pick(project.program, locale))
    if code.strip() and programs.is_name(name) and programs.save(builder, name, code):
        text = f"{builder.say('ramp.project_kept', name=name)}\n\n{pick(project.ideas, locale).strip()}"
        builder.speak("right", text, builder.say("ramp.project_title"))
