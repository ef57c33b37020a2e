"""F1: what this screen is for, its keys and its marks, and only then the keys of every screen."""

from collections.abc import Iterable

from textual.content import Content

from escola_tui.ui.bubbles import heading
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.tabs import ACTION_KEYS, TabbedScreen
from escola_tui.ui.text import Block, beside, literal, with_code
from escola_tui.ui.widgets.key_bar import key_name

_MARGIN = 7


async def help_(context: ActionContext) -> None:
    say, screen = context.say, context.app.screen
    assert isinstance(screen, TabbedScreen)
    here = screen.offers()
    elsewhere = {key: action for key, action in ACTION_KEYS.items() if context.store.room or action == "classes"}
    elsewhere = {key: action for key, action in elsewhere.items() if action not in here.values()}

    def keys(actions: dict[str, str]) -> list[Block]:
        return _rows(
            (literal(key_name(key), "bold $accent"), say(f"actions.do_{action}")) for key, action in actions.items()
        )

    blocks = [Block(with_code(say(f"dashboard.about_{screen.topic}"))), Block(), *keys(here | {"m": "menu"})]
    if marks := screen.marks():
        blocks += [Block(), heading(say("dashboard.marks")), *_rows(marks)]
    blocks += [Block(), heading(say("dashboard.everywhere")), *keys(elsewhere), Block()]
    await context.read(say("ui.help"), [*blocks, Block(with_code(say("dashboard.moving_around")))])


def _rows(rows: Iterable[tuple[Content, str]]) -> list[Block]:
    return [
        block for sign, text in rows for block in beside([Block(with_code(text))], sign.truncate(_MARGIN, pad=True))
    ]
