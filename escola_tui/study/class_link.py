"""A student's link to their class, for the way in: one who has joined none never loads the classroom."""

from typing import TYPE_CHECKING

from escola_tui.storage.profiles import Profile

if TYPE_CHECKING:
    from escola_tui.classroom.student.link import ClassLink


def link_if_joined(profile: Profile) -> "ClassLink | None":
    if not profile.has_joined:
        return None
    from escola_tui.classroom.student.link import link_of

    return link_of(profile)
