"""The actions on a class as a whole: creating it, its first steps, its backup, its folder and its passphrase."""

import atexit
import contextlib
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.text import one_line
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.records.local_gradebook import LocalGradebook, courses_begun
from escola_tui.classroom.shared.folder import ClassFolder, chosen_folder, is_inside
from escola_tui.classroom.teacher.classes import create_class, read_backup, restore_class
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import typed_path
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.loader import built_in_courses, read_course_file
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher import own_files
from escola_tui.ui.teacher.actions import reports, roster
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.dialogs.called_off import CalledOff
from escola_tui.ui.teacher.dialogs.rows import PickRow, TextRow

USUAL_COURSE = "python"
_OWN_COURSE = "<own>"


def _class_folder(typed: str) -> ClassFolder:
    if not typed:
        raise BadInput("forms.needs_folder")
    return chosen_folder(typed_path(typed))


class _PassphraseRows:
    """A new passphrase, typed twice."""

    def __init__(self, placeholder: str) -> None:
        self.first = TextRow("forms.new_passphrase", str, "", placeholder, secret=True)
        self.again = TextRow("forms.passphrase_again", self._same, secret=True)

    def _same(self, again: str) -> str | None:
        if again != self.first.value:
            raise BadInput("classroom.passphrases_differ")
        return again or None


async def show_classes(context: ActionContext) -> None:
    await context.navigation.show_classes()


async def new_class(context: ActionContext) -> None:
    say, classes = context.say, context.navigation.classes
    usual_place = await in_daemon_thread(own_files.documents) / "Escola"
    name = TextRow("forms.class_name", one_line, "", say("forms.class_here"))
    course, folder = await _course_row(context), _folder_row(context, "forms.folder", "")
    secret = _PassphraseRows(say("forms.optional"))

    def propose_folder() -> None:
        if not folder.is_touched:
            own = own_files.file_name(name.field.value)
            folder.propose(str(usual_place / own) if own else "")

    def create() -> Classroom:
        return create_class(classes.home, folder.value, name.value, course.value, secret.again.value, classes.clock)

    name.when_changed = propose_folder
    rows = name, course, folder, secret.first, secret.again
    room = await context.fill(rows, lambda: in_daemon_thread(create), say("forms.create"))
    await context.navigation.open(room, room.name)
    if warnings := await in_daemon_thread(lambda: _warnings(context, room)):
        await context.tell("\n\n".join(warnings))
    await first_steps(replace(context, action="first_steps"))


async def _course_row(context: ActionContext) -> PickRow[str]:
    say = context.say

    def title_of(folder: Path) -> str:
        return pick(read_course_file(folder).title, say.locale)

    titles = await in_daemon_thread(lambda: {folder.name: title_of(folder) for folder in built_in_courses()})

    def own_course(path: Path) -> str:
        folder = own_files.course_folder(path)
        titles[str(folder)] = title_of(folder)
        return str(folder)

    async def choose(now: str) -> str:
        picks = [*(Pick(title, name) for name, title in titles.items()), Pick(say("forms.own_course"), _OWN_COURSE)]
        chosen = await context.pick(say("forms.course"), picks, now)
        return await context.choose_file(say("forms.ask_course"), (), own_course) if chosen == _OWN_COURSE else chosen

    return PickRow("forms.course", USUAL_COURSE, choose, titles.__getitem__)


def _folder_row(context: ActionContext, key: str, text: str) -> TextRow[ClassFolder]:
    async def browse() -> str:
        return await context.choose_file(context.say("forms.ask_folder"), (), lambda path: str(path.absolute()))

    return TextRow(key, _class_folder, text, browse=browse)


def _warnings(context: ActionContext, room: Classroom) -> list[str]:
    say, home = context.say, context.navigation.classes.home
    found = [room.upkeep.older_seats_sentence(say), room.problem.sentence(say) if room.problem else ""]
    if is_inside(home, room.folder):
        found.append(say("classroom.home_inside_folder", home=home))
    if room.upkeep.course_source and is_inside(typed_path(room.upkeep.course_source), room.folder):
        found.append(say("classroom.course_inside_folder", path=room.upkeep.course_source))
    return [sentence for sentence in found if sentence]


async def first_steps(context: ActionContext) -> None:
    """Offer what a new class needs, with the cursor on the next thing to do, until the teacher is done."""
    say = context.say
    steps = {
        "import_roster": roster.import_roster,
        "paste_names": roster.paste_names,
        "codes": roster.print_codes,
        "backup": backup,
        "plan": reports.plan,
    }
    done: set[str] = set()
    while True:
        has_students = bool(context.room.students)
        picks = [Pick(f"{'✔' if step in done else '○'} {say(f'actions.step_{step}')}", step) for step in steps]
        if has_students:  # One way of bringing them in is enough, so the two rows become one.
            picks[:2] = [Pick(f"✔ {say('dashboard.step_students', count=len(context.room.students))}", "import_roster")]
        at = next((step for step in ("codes", "backup") if step not in done), "") if has_students else "import_roster"
        step = await context.pick(context.title, [*picks, Pick(say("actions.step_done"), "")], at)
        if not step:
            return
        context.app.clear_notifications()
        try:
            with contextlib.suppress(CalledOff):
                await steps[step](replace(context, action=step, is_a_first_step=True))
                done.add(step)
        except EscolaError as error:
            await context.tell(error.sentence(say))
        context.app.clear_notifications()


async def backup(context: ActionContext) -> None:
    room = context.room
    file = await context.save_as(context.say("teacher.file_backup"), room.upkeep.back_up)
    key = "classroom.backed_up_locked" if room.upkeep.has_passphrase else "classroom.backed_up_open"
    await context.tell(f"{context.say(key, path=file)}\n\n{context.say('teacher.keep_backup')}")


async def restore(context: ActionContext) -> None:
    say, home = context.say, context.navigation.classes.home
    saved = await context.choose_file(say("teacher.ask_backup"), (".backup",), read_backup)
    secret = TextRow("forms.passphrase", str, secret=True) if saved.header.salt else None
    folder = _folder_row(context, "forms.restored_folder", saved.header.folder)

    def bring_back() -> Classroom:
        # The folder that the backup names may be away just now, which is no reason to refuse.
        return restore_class(home, saved, secret.value if secret else None, folder.value if folder.is_touched else None)

    room = await context.fill(
        [folder, secret], lambda: in_daemon_thread(bring_back), say("forms.restore"), saved.header.name
    )
    store = await context.navigation.open(room, room.name)
    await store.collect()
    context.app.notify(say("classroom.restored", name=room.name, count=len(room.students)), timeout=10)


async def move(context: ActionContext) -> None:
    room = context.room
    folder = _folder_row(context, "forms.moved_folder", str(room.folder))
    await context.fill([folder], lambda: context.store.change(lambda: room.upkeep.move_to(folder.value)))
    await in_daemon_thread(lambda: context.navigation.classes.reread(room))
    await context.store.collect()
    await context.tell(context.say("classroom.moved", folder=room.folder))


async def passphrase(context: ActionContext) -> None:
    say, room = context.say, context.room
    secret = _PassphraseRows(say("forms.blank_for_none"))

    async def save() -> None:
        if room.upkeep.has_passphrase and secret.again.value is None:
            await context.confirm(say("teacher.ask_no_passphrase"), say("teacher.remove"))
        await context.store.change(lambda: room.upkeep.set_passphrase(secret.again.value))

    await context.fill([secret.first, secret.again], save)
    context.app.notify(
        say("classroom.passphrase_set" if room.upkeep.has_passphrase else "classroom.passphrase_removed"), timeout=10
    )


async def profiles(context: ActionContext) -> None:
    say, classes = context.say, context.navigation.classes
    courses = {course.id: course for course in await in_daemon_thread(lambda: courses_begun(classes.home))}
    picks = [Pick(course.title(say.locale), name) for name, course in courses.items()]
    course = courses[await context.one_of(picks, None, "teacher.empty_computer")]
    await context.navigation.open(LocalGradebook(classes.home, course, classes.clock), say("teacher.this_computer"))


async def demo(context: ActionContext) -> None:
    from escola_tui.authoring.demo import simulate

    clock, scratch = context.navigation.classes.clock, Path(tempfile.mkdtemp(prefix="escola-demo-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    room = await context.working(
        "demo.simulating", lambda tell: simulate(scratch, USUAL_COURSE, context.say, lambda: clock().astimezone(), tell)
    )
    await context.navigation.open(room, room.name)
