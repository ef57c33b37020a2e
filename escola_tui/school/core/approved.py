"""The one type in which a model's text can enter the school. An import contract leaves its making to the Judge."""

from escola_tui.base.frozen import frozen
from escola_tui.school.core.tags import Stray, Tag


@frozen
class Approved:
    """A reply that the Judge allowed."""

    prose: str
    """Free of control characters and of anything like a tag. Empty only when the reply is nothing but tags."""
    code: str
    """All the code that stands in the prose, in which the school looks for a lesson's triggers."""
    tags: tuple[Tag, ...] = ()
    strays: tuple[Stray, ...] = ()
