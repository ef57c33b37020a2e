"""Chooses how much of the conversation a prompt holds."""

from collections.abc import Sequence

from escola_tui.tutor.budget.tokens import PER_TURN, estimate_tokens
from escola_tui.tutor.prompt_input import ChatTurn

MAX_TURNS = 16
MAX_TOKENS = 1600


class HistoryWindow:
    """The recent turns of one conversation. Its start stays put while it grows, and jumps ahead when it is full.

    A local server reads again all that follows the first change in a prompt, so a window that slid by one exchange
    would have the whole history read at every turn.
    """

    def __init__(self) -> None:
        self._kept: list[ChatTurn] = []

    def choose(self, history: Sequence[ChatTurn], room: int) -> list[ChatTurn]:
        """The latest turns, within `room` tokens."""
        turns, room = list(history), min(room, MAX_TOKENS)
        kept = turns[self._start_in(turns) :]
        if len(kept) > MAX_TURNS or size_of(kept) > room:
            last_exchange = _latest(turns[-2:], room)
            half_full = _latest(turns[-MAX_TURNS // 2 :], room // 2)
            kept = max(last_exchange, half_full, key=len)
        self._kept = kept
        return kept

    def _start_in(self, turns: list[ChatTurn]) -> int:
        """Where the turns that were kept last time begin. The school forgets old turns, so their position moves."""
        for start in range(len(turns)):
            if turns[start : start + len(self._kept)] == self._kept:
                return start
        return 0


def size_of(turns: Sequence[ChatTurn]) -> int:
    return sum(estimate_tokens(turn.text) + PER_TURN for turn in turns)


def _latest(turns: list[ChatTurn], room: int) -> list[ChatTurn]:
    while turns and size_of(turns) > room:
        turns = turns[1:]
    return turns
