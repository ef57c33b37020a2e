"""Fits a prompt to the model's context.

A local server reuses its work on as much of a prompt's start as is the same as last time. So the system text holds only
what lasts for a lesson or an exercise, the history follows it, and all that changes is in the last turn.
"""

from collections.abc import Callable, Sequence

from escola_tui.school.stored.limits import MAX_MESSAGE
from escola_tui.tutor.budget.tokens import estimate_tokens
from escola_tui.tutor.budget.window import HistoryWindow, size_of
from escola_tui.tutor.connection import GEMINI_CONTEXT
from escola_tui.tutor.progress import PromptCut
from escola_tui.tutor.prompt_input import ChatTurn, PromptInput
from escola_tui.tutor.prompt_writer import OWN_WORK_WEIGHT, PromptWriter
from escola_tui.tutor.providers.protocol import Prompt
from escola_tui.tutor.search.passages import Passage

# In tokens.
ROOM_FOR_REPLY = 512
ROOM_FOR_CHAT_TEMPLATE = 80  # its own header, and the turn that opens a history
ROOM_FOR_LAST_EXCHANGE = 400
SYSTEM_SHARE = 0.45  # of the prompt, at most


def build_prompt(
    prompt_input: PromptInput,
    passages: Sequence[Passage] = (),
    context_tokens: int = GEMINI_CONTEXT,
    window: HistoryWindow | None = None,
) -> Prompt:
    """A prompt that leaves room for the reply within `context_tokens`.

    Older turns make way first, then the notes, and only then are the longest of the other parts cut.
    """
    room = context_tokens - ROOM_FOR_REPLY - ROOM_FOR_CHAT_TEMPLATE
    system, system_cuts = _fitted(prompt_input, PromptWriter.system, int(room * SYSTEM_SHARE))
    room -= estimate_tokens(system)

    writer = PromptWriter(prompt_input)
    history = writer.history()
    last_room = room - min(size_of(history[-2:]), ROOM_FOR_LAST_EXCHANGE)
    notes = list(passages)
    while notes and estimate_tokens(writer.last_turn(notes)) > last_room:
        notes.pop()
    last, last_cuts = _fitted(prompt_input, lambda writer: writer.last_turn(notes), last_room)

    recent = (window or HistoryWindow()).choose(history, room - estimate_tokens(last))
    turns = [*recent, ChatTurn("student", last)]
    if turns[0].role == "tutor":
        turns.insert(0, ChatTurn("student", writer.fill("turn_opening")))
    return Prompt(system, _alternating(turns), (*last_cuts, *system_cuts))


def _fitted(prompt_input: PromptInput, write: Callable[[PromptWriter], str], room: int) -> tuple[str, list[PromptCut]]:
    """What `write` gives with the largest share for each part that keeps it within `room` tokens, and what was cut."""
    writer = PromptWriter(prompt_input)
    text = write(writer)
    if estimate_tokens(text) > room:
        fits, too_large = 0, MAX_MESSAGE // OWN_WORK_WEIGHT
        while too_large - fits > 1:
            share = (fits + too_large) // 2
            if estimate_tokens(write(PromptWriter(prompt_input, share))) <= room:
                fits = share
            else:
                too_large = share
        writer = PromptWriter(prompt_input, fits)
        text = write(writer)
    return text, list(writer.cuts.values())


def _alternating(turns: Sequence[ChatTurn]) -> tuple[ChatTurn, ...]:
    """Joins turns in a row from the same side, which many chat templates refuse."""
    joined: list[ChatTurn] = []
    for turn in turns:
        if joined and joined[-1].role == turn.role:
            joined[-1] = ChatTurn(turn.role, f"{joined[-1].text}\n\n{turn.text}")
        else:
            joined.append(turn)
    return tuple(joined)
