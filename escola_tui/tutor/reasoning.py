"""Takes a model's reasoning out of its reply. A model that thinks aloud works the solution out there.

It reads the whole reply, so it doesn't matter where the stream's chunks split a marker.
"""

import re

_NAME = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reasoning|analysis|reflection|scratch_?pad|inner_monologue)"
_HEADER = r"(?:<\|start\|>\s*)?(?:assistant\s*)?<\|channel\|>\s*"
_OPENS = (
    rf"<{_NAME}(?: [^<>\n]{{0,80}})?>",
    rf"<\|(?:(?:begin|start)_(?:of_)?)?{_NAME}(?:_start|_begin)?\|>",
    rf"◁{_NAME}▷",
    # In the middle of a line `[think]` is an index or a list, so there it counts only in capitals.
    rf"\A\s*\[{_NAME}\]",
    r"(?<![\w\])])(?<!= )(?-i:\[(?:THINK|THINKING|THOUGHT|REASONING)\])",
    rf"{_HEADER}(?:analysis|commentary|thought)",
    r"<\|channel>|<\|inner_prefix\|>|<unused94>",
    r"\A\s*(?:analysis<\|message\|>|(?-i:analysis[A-Z])|Here (?:is my thought process|are my reasoning steps):)",
)
_CLOSES = (
    rf"</{_NAME}\s*>",
    rf"<\|(?:/|end_(?:of_)?){_NAME}\|>|<\|{_NAME}_end\|>|</\|{_NAME}\|>",
    rf"◁/{_NAME}▷",
    rf"\[/{_NAME}\]",
    r"<channel\|>|<\|inner_suffix\|>|<unused95>",
    r"\.\.\.done thinking\.",
    # These open the answer. The second is what is left of the first when a server strips special tokens.
    rf"{_HEADER}final(?:[^\n]{{0,40}}?<\|message\|>)?",
    r"assistantfinal|\[BEGIN FINAL RESPONSE\]|(?-i:Here is my response:)",
)
_QUOTED = r"`(?:</?\w+>|\[/?\w+\])`"  # A marker alone in inline code is being talked about.
_MARKER = re.compile(rf"{_QUOTED}|(?P<opens>{'|'.join(_OPENS)})|(?P<closes>{'|'.join(_CLOSES)})", re.IGNORECASE)
_SPECIAL_TOKEN = re.compile(
    r"<\|(?:im_)?start\|>\s*assistant|<[|｜][\w▁]{1,30}[|｜]>|<turn\|>|<end_of_turn>|\[END FINAL RESPONSE\]"
)
_WRAPPED = re.compile(r"\s*<(answer|response|final|final_answer|output)>(.*?)(?:</\1>|\Z)(.*)", re.DOTALL)


def without_reasoning(reply: str) -> str:
    """The reply less its reasoning blocks and the model's special tokens."""
    text, position, is_reasoning = "", 0, False
    for marker in _MARKER.finditer(reply):
        if marker["opens"]:
            if not is_reasoning:
                text += reply[position : marker.start()]
            is_reasoning = True
        elif marker["closes"]:
            if not is_reasoning:
                text = ""  # Some chat templates open the block in the prompt, so all that came before was in it.
            position, is_reasoning = marker.end(), False
    if not is_reasoning:
        text += reply[position:]
    text = _SPECIAL_TOKEN.sub("", text)
    if wrapped := _WRAPPED.match(text):
        text = wrapped[2] + wrapped[3]
    return reply if text == reply else text.strip()
