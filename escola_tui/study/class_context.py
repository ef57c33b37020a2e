"""What a student's class brings to a step, and a look at their state that writes nothing."""

from dataclasses import replace
from typing import TYPE_CHECKING

from escola_tui.base.errors import BadInput
from escola_tui.curriculum.course import Course
from escola_tui.school.core import inputs as i
from escola_tui.school.core.input_state import InputState
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.rules.teacher import in_order_of_obeying
from escola_tui.school.stored.directives import Directive, StartExam
from escola_tui.school.stored.replay import replay
from escola_tui.school.stored.sitting import Sitting
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile
from escola_tui.storage.progress_store import ProgressStore, with_own_exercises
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_link import link_if_joined

if TYPE_CHECKING:
    from escola_tui.classroom.student.link import ClassLink


def with_class(context: StepContext, link: "ClassLink | None") -> StepContext:
    """Add the student's class to a context, if the course is the class's."""
    if link is None or link.course_id != context.course.id:
        return context
    return replace(
        context,
        placement=link.policy.placement,
        in_class=not link.has_left,
        class_id=link.class_id,
        class_name=link.class_name,
        came_from=link.came_from,
    )


def as_if_opened(app_context: AppContext, profile: Profile, course: Course) -> tuple[StepContext, State]:
    """What the student would find now, with the course as it is today and the directives that have reached here."""
    from escola_tui.school.machine import step

    link, state = link_if_joined(profile), ProgressStore(profile.progress_folder(course.id), course).state
    context = with_class(StepContext(course, app_context.say, app_context.clock(), seat=app_context.seat), link)
    directives = link.directives if link and link.course_id == course.id else ()
    events: list[i.Input] = [*map(i.Directed, waiting(directives, state)), i.Opened()]
    for event in events:
        context = replace(context, course=with_own_exercises(course, state))
        state = replay(step(context, state, InputState(), event).facts, state)
    return context, state


def waiting(directives: tuple[Directive, ...], state: State) -> list[Directive]:
    """The directives that are still to be obeyed, in the order in which to try them."""
    obeyed = set(state.obeyed)
    return in_order_of_obeying(directive for directive in directives if directive.id not in obeyed)


def exam_of(app_context: AppContext, profile: Profile) -> Sitting | None:
    """The exam that a student is in or would enter at once, whichever course they have open."""
    link = link_if_joined(profile)
    if link is None or not any(isinstance(directive, StartExam) for directive in link.directives):
        return None
    return as_if_opened(app_context, profile, app_context.course(link.course_id, profile))[1].exam


def refuse_during_exam(app_context: AppContext, profile: Profile) -> None:
    if exam := exam_of(app_context, profile):
        raise BadInput("sitting.not_during_exam", name=profile.name, title=exam.title)
