"""Tells a trial, from inside its process, that its time is up. Only from here can the line be told."""

import _thread
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

# The real `signal` imports `enum`, which takes longer than all the rest of a check.
_signal = __import__("_signal")
# The system counts processor time in ticks of up to 10 ms, so a limit under this is timed by the clock instead.
_SHORT_SECONDS = 0.1
_AGAIN_SECONDS = 0.0005
_POLL_SECONDS = 0.01
# Windows has only such ticks, of 16 ms. Any shorter limit would end some trials at once.
_SHORTEST_WITHOUT_TIMERS = 0.035

_action: "Callable[[FrameType | None], None] | None" = None
_deadline = float("inf")
_has_timers = False


def install(has_timers: bool) -> None:
    global _has_timers
    _has_timers = has_timers
    _signal.signal(_signal.SIGINT, _on_interrupt)
    if _has_timers:
        _signal.signal(_signal.SIGPROF, _on_interrupt)
        _signal.signal(_signal.SIGALRM, _on_alarm)
    else:
        _thread.start_new_thread(_watch, (_listener(),))


def start(seconds: float | None, action: "Callable[[FrameType | None], None]") -> None:
    """Call `action` after so much processor time, or when Escola interrupts, and then again and again until `stop`."""
    global _action, _deadline
    _action, _deadline = action, float("inf")
    if seconds is None:
        return
    _deadline = time.process_time() + (seconds if _has_timers else max(seconds, _SHORTEST_WITHOUT_TIMERS))
    if _has_timers:
        _signal.setitimer(_signal.ITIMER_REAL if seconds < _SHORT_SECONDS else _signal.ITIMER_PROF, seconds)


def stop() -> None:
    global _action, _deadline
    _action, _deadline = None, float("inf")
    if _has_timers:
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        _signal.setitimer(_signal.ITIMER_PROF, 0)


def catch_up() -> None:
    """Repeat an interruption that found the harness busy. In a loop that prints, nearly every one does."""
    if _deadline == 0 and _action is not None:
        _action(sys._getframe(1))


def _on_alarm(number: int, frame: "FrameType | None") -> None:
    left = _deadline - time.process_time()
    if left <= 0:
        _on_interrupt(number, frame)
    elif left < _SHORT_SECONDS:
        _signal.setitimer(_signal.ITIMER_REAL, max(left, _AGAIN_SECONDS))


def _on_interrupt(_number: int, frame: "FrameType | None") -> None:
    global _deadline
    if _action is None or not (_has_timers or time.process_time() >= _deadline):
        return
    _deadline = 0
    if _has_timers:
        _signal.setitimer(_signal.ITIMER_REAL, _AGAIN_SECONDS)
    _action(frame)


def _listener() -> "Callable[[], bool]":
    """A function that waits for a moment, and says whether Escola has set the event that stands for SIGINT."""
    if sys.platform == "win32":
        from _winapi import WAIT_OBJECT_0, WaitForSingleObject

        event = int(os.environ.pop("INTERRUPT_EVENT"))
        return lambda: WaitForSingleObject(event, round(_POLL_SECONDS * 1000)) == WAIT_OBJECT_0
    else:  # noqa: RET505 (mypy tells platforms apart only by branches)
        sleep = time.sleep

        def only_wait() -> bool:
            sleep(_POLL_SECONDS)
            return False

        return only_wait


def _watch(is_interrupted: "Callable[[], bool]") -> None:
    """Stand in for the timers and the signals that Windows lacks."""
    global _deadline
    used, raise_signal = time.process_time, _signal.raise_signal
    sys.setswitchinterval(0.001)
    while True:
        if is_interrupted() and _action is not None:
            _deadline = 0
        if _action is not None and used() >= _deadline:
            raise_signal(_signal.SIGINT)  # Unlike `interrupt_main`, this also ends a sleep.
