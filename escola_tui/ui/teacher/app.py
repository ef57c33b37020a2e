"""`escola teacher`."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from escola_tui.base.errors import EscolaError
from escola_tui.base.paths import STYLES
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Gradebook
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.screens.dialog import Confirm
from escola_tui.ui.screens.page import Page
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher import code_actions, directive_actions, report_actions, roster_actions
from escola_tui.ui.teacher.action_context import ActionContext, CalledOff
from escola_tui.ui.teacher.dashboard import Dashboard
from escola_tui.ui.teacher.store import TeacherStore
from escola_tui.ui.teacher.tabs import ACTION_KEYS, ActionRequested
from escola_tui.ui.text import Block, with_code

Action = Callable[[ActionContext], Awaitable[None]]

# In the order of the menu.
_ACTIONS: dict[str, Action] = {
    "note": directive_actions.note,
    "lower": directive_actions.lower,
    "assign": directive_actions.assign,
    "excuse": directive_actions.excuse,
    "ai": directive_actions.ai,
    "recheck": code_actions.recheck,
    "report": report_actions.report,
    "import_roster": roster_actions.import_roster,
    "codes": roster_actions.codes,
    "replace_code": roster_actions.replace_code,
    "policy": directive_actions.policy,
    "contact": directive_actions.contact,
    "publish": directive_actions.publish,
    "files": code_actions.files,
    "export": report_actions.export,
    "delete": roster_actions.delete,
}
_WITHOUT_A_CLASS = ("recheck", "report")


class TeacherApp(BaseApp):
    """The teacher's app, which opens the dashboard and performs its actions."""

    CSS_PATH = [STYLES / "base_app.tcss", STYLES / "teacher.tcss"]

    def __init__(self, home: Path, say: Translator, theme: str, book: Gradebook, heading: str) -> None:
        super().__init__(home, say, theme)
        self.store = TeacherStore(book)
        self._heading = heading

    async def on_mount(self) -> None:
        await self.mount(self.store)
        await self.push_screen(Dashboard(self.store, self._heading, self.say))

    def on_action_requested(self, wanted: ActionRequested) -> None:
        self.clear_notifications()  # The last action's would cover this one's dialog.
        self.run_worker(self._perform(wanted), name="errand")

    async def _perform(self, wanted: ActionRequested) -> None:
        context = ActionContext(self, self.store, wanted)
        try:
            if wanted.action == "menu":
                wanted.action = await context.pick(self.say("ui.menu"), self._menu())
            match wanted.action:
                case "help":
                    self.push_screen(Page(self.say("ui.help"), [Block(with_code(self.say("teacher.help")))]))
                case "quit":
                    self.exit()
                case "mistakes":
                    await code_actions.mistakes(context)
                case action:
                    await _ACTIONS[action](context)
        except CalledOff:
            pass
        except EscolaError as error:
            self.push_screen(Confirm(self.say("teacher.not_done"), error.sentence(self.say), self.say("ui.ok")))

    def _menu(self) -> list[Pick[str]]:
        keys = {action: key for key, action in ACTION_KEYS.items()} | {"help": "F1", "quit": "q"}
        actions = [*(_ACTIONS if self.store.room else _WITHOUT_A_CLASS), "help", "quit"]
        return [Pick(self.say(f"teacher.do_{action}"), action, keys.get(action, "")) for action in actions]
