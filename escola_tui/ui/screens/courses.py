"""Which course to study."""

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import OptionList, Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.paths import STYLES
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import CourseListing
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.banners import LOGO
from escola_tui.ui.widgets.key_bar import KeyBar


class Courses(Screen[None]):
    """The screen that lists the courses."""

    CSS_PATH = STYLES / "welcome.tcss"
    BINDINGS = [Binding("escape", "back")]
    app = getters.app(BaseApp)

    class Chosen(Message):
        """A course was chosen or, with no course, the student went back."""

        def __init__(self, profile: Profile, course: str | None) -> None:
            super().__init__()
            self.profile = profile
            self.course = course

    def __init__(self, profile: Profile, listings: list[CourseListing], problem: EscolaError | None = None) -> None:
        super().__init__()
        self._profile, self._listings, self._problem = profile, listings, problem

    def compose(self) -> ComposeResult:
        say, begun = self.app.say, self._profile.course_ids()
        with VerticalGroup(classes="entry-form"):
            yield Static(LOGO, classes="logo")
            prompts = [
                Content.assemble(
                    literal(listing.title, "bold"),
                    literal(f"  {say('ui.begun')}" if listing.id in begun else "", "$success"),
                    with_code(f"\n{listing.description}".rstrip()),
                )
                for listing in self._listings
            ]
            with VerticalGroup(classes="card") as card:
                card.border_title = literal(say("ui.which_course", name=self._profile.name.split()[0]))
                yield OptionList(*[part for prompt in prompts for part in (prompt, None)], id="courses", compact=True)
            yield Static(with_code(f"✘ {self._problem.sentence(say)}" if self._problem else ""), classes="problem")
        keys = [("enter", say("ui.start")), ("down", say("ui.choose")), ("escape", say("ui.go_back"))]
        yield KeyBar(*keys, ("ctrl+q", say("ui.quit")), id="footer")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(self.Chosen(self._profile, self._listings[event.option_index].name))

    def action_back(self) -> None:
        self.post_message(self.Chosen(self._profile, None))
