"""The sizes that the school holds to."""

MAX_TEXT_BYTES = 256 * 1024
"""A draft, a paste or a message of many lines."""
MAX_MESSAGE = 32_000
"""Characters of one message that reach the model."""
MAX_NOTE = 2_000
"""Characters of a message between student and teacher."""
MAX_RECORDED_REPLY = 64_000
"""Characters of a raw reply kept on the log: more than any course may allow, so the verdict stays the same."""
CONTEXT_TURNS = 20
REMEMBERED_REPLIES = 12
TOOLS_PER_TURN = 2
FAILURES_TO_DEFER = 3
NEAR_PREREQUISITES = 3
REVIEWS_IN_A_ROW = 2
TRIES_FOR_A_PUZZLE = 2
"""Failed checks of different code, the starter aside."""
BRIEF_ANSWER, BRIEF_ANSWER_CODE_LINES = 700, 4
"""Beyond either, a reply about a later lesson is no longer answering a question but teaching."""
MAX_LIKES = 200
REMEMBERED_SLIPS = 12
"""Wrong predictions, and failed checks, that the state keeps for the tutor."""
MAX_PROGRAMS = 200
MAX_PROGRAM_NAME = 40
MAX_KEPT_FILES, MAX_KEPT_BYTES = 50, 256 * 1024
"""What lasts between runs, in one folder."""


def too_large(text: str) -> bool:
    return len(text) > MAX_TEXT_BYTES or len(text.encode(errors="replace")) > MAX_TEXT_BYTES
