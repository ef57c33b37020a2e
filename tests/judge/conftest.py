import pytest

from escola_tui.judge.review import review
from escola_tui.judge.verdict import Guarded, ReviewContext


@pytest.fixture
def judge():
    """The verdict on a reply, with the starter as the draft unless one is given."""

    def verdict(task, reply, draft=None, **review_context):
        guarded = Guarded(task, task.starter if draft is None else draft)
        return review(reply, ReviewContext(task.language, (guarded,), **review_context))

    return verdict
