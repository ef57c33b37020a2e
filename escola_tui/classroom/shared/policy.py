"""What the teacher decides for every computer of the class."""

from pydantic import Field

from escola_tui.base.model import Model
from escola_tui.base.settings import Connection


class Policy(Model):
    """The model, its daily cap, and whether there is a placement test."""

    connection: Connection = Field(default_factory=Connection)
    """The provider is `none` until the teacher says otherwise."""
    daily_cap: int | None = Field(default=None, ge=0)
    placement: bool = True
