"""Reads the text out of a message's content, in whatever shape a server gives it."""

from escola_tui.tutor.providers.protocol import StreamChunk

_TEXT_TYPES = (None, "text", "output_text", "text_delta")
_REASONING_WORDS = ("think", "thought", "reason")


def read_content(content: object) -> StreamChunk:
    """Content is a string, a typed part or a list of those. Only what is known to be the answer becomes text."""
    match content:
        case str():
            return StreamChunk(content)
        case list():
            parts = [read_content(part) for part in content]
            return StreamChunk("".join(part.text for part in parts), any(part.thought for part in parts))
        case {"thought": True}:
            return StreamChunk(thought=True)
        case {"type": str(kind)} if any(word in kind.lower() for word in _REASONING_WORDS):
            return StreamChunk(thought=True)
        case dict() if content.get("type") in _TEXT_TYPES:
            return read_content(content.get("text", content.get("value")))
    return StreamChunk()
