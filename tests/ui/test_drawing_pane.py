import pytest
from textual.app import App

from escola_tui.base.translator import Translator
from escola_tui.ui.widgets.drawing_pane import DrawingPane
from tests.drawing.programs import drawn

pytestmark = pytest.mark.slow


class PaneApp(App):
    def compose(self):
        yield DrawingPane(Translator("en"))


async def shown(pilot):
    await pilot.pause()
    await pilot.app.workers.wait_for_complete()
    pane = pilot.app.query_one(DrawingPane)
    return "\n".join(pane.render_line(y).text for y in range(pane.size.height))


async def test_the_pane_gives_the_size_and_the_notes_and_refits_when_resized():
    async with PaneApp().run_test(size=(100, 12)) as pilot:
        pilot.app.query_one(DrawingPane).show(drawn("polygon(4, 100); write('[b]'); listen()"))
        before = await shown(pilot)
        assert all(text in before for text in ("× 100 steps", "[b]", "Keys and clicks"))
        await pilot.resize_terminal(100, 20)
        assert (await shown(pilot)).split("\n")[15].strip()


async def test_the_latest_picture_wins_over_a_large_one_still_being_painted():
    async with PaneApp().run_test(size=(60, 12)) as pilot:
        pane = pilot.app.query_one(DrawingPane)
        pane.show(drawn("polygon(1500, 1)"))
        pane.show(drawn("write('last')"))
        assert "last" in await shown(pilot)
