"""A Windows console's way of reading, played back: there an empty read is Ctrl+C or Ctrl+Z."""

import asyncio

import pytest

from escola_tui.plain import keyboard


@pytest.mark.parametrize("signal_delay", [0, 0.02])
async def test_on_windows_ctrl_c_does_not_end_the_input_and_ctrl_z_still_does(monkeypatch, signal_delay):
    loop, keys = asyncio.get_running_loop(), keyboard.Keyboard()
    typed = iter(["ctrl+c", b"Ana\r\n", b""])

    def read():
        if (data := next(typed)) == "ctrl+c":
            loop.call_soon_threadsafe(loop.call_later, signal_delay, keys.note_interrupt)
            return b""
        return data

    keys.is_terminal = True
    monkeypatch.setattr(keyboard, "_INTERRUPT_ENDS_READ", True)
    monkeypatch.setattr(keyboard, "_read", read)
    assert [await keys.line(), await keys.line()] == ["Ana", None]
