"""The line at the top: who is studying what, who teaches, and anything that isn't safe yet."""

from textual.content import Content
from textual.widget import Widget

from escola_tui.ui.store import Store
from escola_tui.ui.text import literal
from escola_tui.ui.view import View

_DOT = Content.styled(" · ", "$muted")


class TopBar(Widget):
    """Shows the student, the course, the model and any warning."""

    ALLOW_SELECT = False

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._facts: tuple[str, str, str, int, bool, bool] = ("", "", "", 0, False, False)

    def on_mount(self) -> None:
        self.watch(self._store, "view", self._follow)

    def render(self) -> Content:
        """Draw the line. When room is short, the course's title gives way first, then the model's name."""
        say, width = self._store.say, self.size.width
        student, course, model, tokens, undelivered, unsaved = self._facts
        warnings = [key for key, holds in (("ui.not_saved", unsaved), ("ui.not_delivered", undelivered)) if holds]
        tail = [literal(say("ui.tokens", count=tokens), "$muted")] if model or tokens else []
        tail += [literal(f"! {say(key)}", "bold $warning") for key in warnings]
        name = literal(student, "bold").truncate(24 if width > 100 else 14, ellipsis=True)
        room = width - name.cell_length - 2 - sum(part.cell_length + 3 for part in tail)
        right = _DOT.join([literal(model or say("ui.no_ai")).truncate(max(6, room), ellipsis=True), *tail])
        left = _DOT.join([literal("Escola", "bold $primary"), name, literal(course)])
        if left.cell_length + 2 + right.cell_length > width:
            left = _DOT.join([name, literal(course)])
        room = max(0, width - right.cell_length)
        return (left if left.cell_length + 2 <= room else name).truncate(room, pad=True) + right

    def _follow(self, view: View) -> None:
        context = view.context
        tokens = view.state.usage.on(context.today)
        course = context.course.title(context.locale)
        facts = (view.profile.name, course, view.model, tokens, view.undelivered, view.unsaved)
        if facts != self._facts:
            self._facts = facts
            self.refresh()
