"""The values at the moment of an error, and the part of the line that failed. No code of the student's is run."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SCALARS = (type(None), bool, int, float, str)
_COLLECTIONS = (list, tuple, set, dict)
_MAX_NAMES = 60
_MAX_ITEMS = 200
_MAX_TEXT = 300


def values_at(error: BaseException, code: str, file: str) -> "dict[str, Any]":
    last, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == file:
            last = step
        step = step.tb_next
    if last is None:
        return {}
    frame = last.tb_frame
    visible = {**frame.f_globals, **frame.f_locals}
    used = [name for name in (*frame.f_code.co_names, *frame.f_locals) if name in visible and name[:2] != "__"]
    line = "".join(code.split("\n")[last.tb_lineno - 1 : last.tb_lineno])
    used.sort(key=lambda name: name not in line)
    return {
        "span": list(frame.f_code.co_positions())[last.tb_lasti // 2],
        "variables": {name: _snapshot(visible[name], deep=True) for name in used[:_MAX_NAMES]},
    }


def _snapshot(value: "Any", deep: bool) -> "dict[str, Any]":
    kind = type(value)
    seen: dict[str, Any] = {"kind": kind.__name__}
    if _is_small(value, [_MAX_ITEMS]):
        seen["literal"] = repr(value)
    elif kind is str or kind in _COLLECTIONS:
        seen["size"] = len(value)
    elif deep and kind.__module__ in ("__main__", "main") and kind.__dictoffset__:
        members = list(object.__getattribute__(value, "__dict__").items())[:_MAX_NAMES]
        seen["members"] = {name: _snapshot(member, deep=False) for name, member in members}
    return seen


def _is_small(value: "Any", room: list[int]) -> bool:
    """Whether this is plain data that is cheap to write. `room` counts down, which also ends a cycle."""
    kind = type(value)
    room[0] -= 1
    if room[0] < 0:
        return False
    if kind in _COLLECTIONS:
        items = value.items() if kind is dict else value
        return all(_is_small(item, room) for item in items)
    if kind is str:
        return len(value) <= _MAX_TEXT
    return kind in _SCALARS and (kind is not int or value.bit_length() <= _MAX_TEXT)
