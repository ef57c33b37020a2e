"""Changes to how Textual's drivers read the terminal."""

import codecs
import sys
from functools import partial

from textual import constants
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.driver import Driver

__all__ = ["BRACKETED_PASTE_END", "BRACKETED_PASTE_START", "XTermParser", "disable_kitty_keys", "guard_input"]

_KITTY_ON, _KITTY_OFF = "\x1b[>1u", "\x1b[<u"


def disable_kitty_keys(driver: type[Driver]) -> type[Driver]:
    """Turn off the kitty keyboard protocol, and return the driver to use in place of this one.

    Textual reads its own switch for that only once, on import, and its driver for Windows never looks at it.
    """
    vars(constants)["DISABLE_KITTY_KEY"] = True
    if driver.__name__ != "WindowsDriver":
        return driver

    def write(self: Driver, data: str) -> None:
        if data not in (_KITTY_ON, _KITTY_OFF):
            driver.write(self, data)

    return type(driver.__name__, (driver,), {"write": write})


def guard_input(parser: type[XTermParser]) -> None:
    """Make the loaded driver use this parser, and survive a byte that isn't UTF-8. It has no hook for either."""
    for name in ("linux_driver", "win32", "web_driver"):
        if driver := sys.modules.get(f"textual.drivers.{name}"):
            vars(driver).update(
                XTermParser=parser,
                getincrementaldecoder=lambda encoding: partial(codecs.getincrementaldecoder(encoding), "replace"),
            )
