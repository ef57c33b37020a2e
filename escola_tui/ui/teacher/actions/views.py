"""The actions that change nothing in the class: they open something to read, or change how the app looks."""

from escola_tui.base.settings import load_settings, save_settings
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Locale
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.dialogs.chart import ChartDialog
from escola_tui.ui.teacher.dialogs.rows import ChoiceRow
from escola_tui.ui.teacher.student import StudentScreen
from escola_tui.ui.teacher.wording import DashboardTranslator
from escola_tui.ui.text import Block, literal
from escola_tui.ui.themes import THEMES

_LANGUAGES: dict[Locale, str] = {"pt-BR": "Português", "en": "English"}


async def open_student(context: ActionContext) -> None:
    student = (await context.student()).student
    context.app.push_screen(StudentScreen(context.store, student, context.navigation.name, context.say))


async def filter_(context: ActionContext) -> None:
    (await context.navigation.back_to_dashboard()).action_filter()


async def sort(context: ActionContext) -> None:
    dashboard = await context.navigation.back_to_dashboard()
    dashboard.action_tab(0)
    dashboard.action_sort()


async def chart(context: ActionContext) -> None:
    await context.show(ChartDialog(context.title, context.store.board))


async def files(context: ActionContext) -> None:
    collected = context.store.board.collected
    lines = [skipped_file.sentence(context.say) for skipped_file in (collected.skipped_files if collected else ())]
    await context.read(context.title, [Block(literal(line)) for line in lines or [context.say("teacher.no_oddities")]])


async def appearance(context: ActionContext) -> None:
    """Set this computer's language and theme. A theme is shown as it is chosen, and Esc brings back the old one."""
    app, say, kept = context.app, context.say, context.app.theme
    language = ChoiceRow("ui.language", _LANGUAGES, say.locale)
    theme = ChoiceRow("ui.theme", {name: say(f"ui.theme_{name}") for name in THEMES}, kept)

    def try_on() -> None:
        app.theme = theme.read()

    def save() -> None:
        settings = load_settings(app.home).replace(theme=theme.value)
        save_settings(app.home, settings if language.value == say.locale else settings.replace(language=language.value))

    theme.when_changed = try_on
    try:
        await context.fill([language, theme], lambda: in_daemon_thread(save))
        kept = theme.value
    finally:
        app.theme = kept
    if language.value != say.locale:
        app.say = DashboardTranslator(language.value)
        await context.navigation.redraw()


async def quit_(context: ActionContext) -> None:
    context.app.exit()
