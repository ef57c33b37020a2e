"""Every action by name, in the groups and the order of the menu, and the menu itself."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace

from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions import (
    classes,
    code,
    coursework,
    directives,
    exams,
    grades,
    own_exercises,
    reports,
    roster,
    views,
)
from escola_tui.ui.teacher.actions.audience import choose_classes
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.actions.help import help_
from escola_tui.ui.teacher.dialogs.menu import ActionMenu
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.tabs import ACTION_KEYS

Action = Callable[[ActionContext], Awaitable[None]]

GROUPS: dict[str, dict[str, Action]] = {
    "lesson": {
        "note": directives.note,
        "comment": coursework.comment,
        "lower": directives.lower,
        "tomorrow": code.tomorrow,
        "ai": directives.ai,
        "filter": views.filter_,
        "sort": views.sort,
        "chart": views.chart,
        "plan": reports.plan,
    },
    "homework": {
        "assign": coursework.assign,
        "pace": coursework.pace,
        "who_did": coursework.who_did,
        "reschedule": coursework.reschedule,
        "withdraw": coursework.withdraw,
        "redo": coursework.redo,
        "excuse": directives.excuse,
        "own_exercise": own_exercises.own_exercise,
        "edit_exercise": own_exercises.edit_exercise,
        "remove_exercise": own_exercises.remove_exercise,
    },
    "exams": {
        "new_exam": exams.new_exam,
        "start_exam": exams.start_exam,
        "open_exam": exams.open_exam,
        "extra_time": exams.extra_time,
        "close_exam": exams.close_exam,
        "answers": exams.answers,
        "make_up": exams.make_up,
        "edit_exam": exams.edit_exam,
        "mark_again": exams.mark_again,
        "remove_exam": exams.remove_exam,
    },
    "grades": {
        "new_term": grades.new_term,
        "edit_term": grades.edit_term,
        "grade_sum": grades.grade_sum,
        "override": grades.override,
        "export_grades": grades.export_grades,
        "pages": grades.pages,
        "report": reports.report,
        "copying": code.copying,
        "recheck": code.recheck,
        "remove_term": grades.remove_term,
    },
    "students": {
        "import_roster": roster.import_roster,
        "paste_names": roster.paste_names,
        "add_student": roster.add_student,
        "edit_student": roster.edit_student,
        "codes": roster.codes,
        "replace_code": roster.replace_code,
        "reset_pin": roster.reset_pin,
        "transfer": roster.transfer,
        "mark_left": roster.mark_left,
        "bring_back": roster.bring_back,
        "export": reports.export,
        "delete": roster.delete,
    },
    "class": {
        "classes": classes.show_classes,
        "new_class": classes.new_class,
        "first_steps": classes.first_steps,
        "policy": directives.policy,
        "seat_rule": directives.seat_rule,
        "contact": directives.contact,
        "backup": classes.backup,
        "restore": classes.restore,
        "passphrase": classes.passphrase,
        "move": classes.move,
        "publish": directives.publish,
        "files": views.files,
    },
}
_LAST: dict[str, Action] = {"appearance": views.appearance, "help": help_, "quit": views.quit_}
_WITHOUT_A_CLASS = {
    "tomorrow",
    "filter",
    "sort",
    "chart",
    "plan",
    "report",
    "copying",
    "recheck",
    "classes",
    "new_class",
    "restore",
    *_LAST,
}
_FOR_SEVERAL = (
    "note",
    "assign",
    "pace",
    "new_exam",
    "new_term",
    "own_exercise",
    "excuse",
    "ai",
    "policy",
    "seat_rule",
    "contact",
)
_KEYS = {action: key for key, action in ACTION_KEYS.items()} | {"filter": "/", "sort": "s", "help": "F1", "quit": "q"}


async def menu(context: ActionContext, related: Sequence[str]) -> str:
    """Ask which action. A group that is chosen opens in a list of its own, from which Esc ends the menu."""
    say = context.say
    groups = {group: _offered(context, names) for group, names in GROUPS.items()}
    idle = _with_nothing_to_act_on(context)
    everything = [*_offered(context, related), *(pick for picks in groups.values() for pick in picks)]
    everything = [*dict.fromkeys(everything), *_offered(context, _LAST)]
    opening = everything
    if context.store.room:
        headings = [Pick(f"▸ {say(f'actions.group_{group}')}", f"group {group}") for group in groups]
        opening = [
            *(pick for pick in _offered(context, related) if pick.value not in idle),
            *headings,
            *_offered(context, _LAST),
        ]
    words = {pick.value: say(f"actions.find_{pick.value}") for pick in everything}
    chosen = await context.show(ActionMenu(say("ui.menu"), opening, everything, words))
    if (group := chosen.removeprefix("group ")) != chosen:
        useful = [pick for pick in groups[group] if pick.value not in idle]
        return await context.show(ActionMenu(say(f"actions.group_{group}"), useful, everything, words))
    return chosen


async def several(context: ActionContext) -> None:
    """Tick some classes, and choose what goes to them all. The first is opened, and gives the forms their lists."""
    rooms = (await choose_classes(context, ())).rooms
    picks = [Pick(context.say(f"actions.do_{name}"), name) for name in _FOR_SEVERAL]
    action = await context.pick(context.say.join([room.name for room in rooms]), picks)
    await (await context.navigation.open(rooms[0], rooms[0].name)).show_change()
    await ACTIONS[action](replace(context, action=action, in_view=InView(classes=rooms)))


def _with_nothing_to_act_on(context: ActionContext) -> set[str]:
    """The actions that the menu's lists leave out for now. Typing still finds them, and they say what they lack."""
    room, board = context.store.room, context.store.board
    if room is None:
        return set()
    exams = {room.exams.state(exam) for exam in room.exams.all()}
    needs: dict[tuple[str, ...], object] = {
        ("lower",): any(one.hands or one.help_lines for one in board.summaries),
        ("who_did", "reschedule", "withdraw"): any(one.assignments for one in board.summaries),
        ("edit_exercise", "remove_exercise"): room.own_exercises.all(),
        ("open_exam", "edit_exam", "remove_exam"): exams,
        ("start_exam",): exams & {"draft", "open"},
        ("extra_time", "close_exam"): "open" in exams,
        ("answers",): exams & {"open", "closed"},
        ("make_up", "mark_again"): "closed" in exams,
        ("edit_term", "grade_sum", "export_grades", "remove_term"): room.terms.all(),
        ("override",): room.terms.all() or exams,
        ("bring_back",): room.people.left(),
        ("transfer",): context.navigation.classes.others(room),
        ("files",): board.collected and board.collected.skipped_files,
    }
    return {name for names, is_there in needs.items() if not is_there for name in names}


def _offered(context: ActionContext, names: Collection[str]) -> list[Pick[str]]:
    possible = (name for name in names if context.store.room or name in _WITHOUT_A_CLASS)
    return [Pick(context.say(f"actions.do_{name}"), name, _KEYS.get(name, "")) for name in possible]


ACTIONS: dict[str, Action] = {
    **{name: action for group in GROUPS.values() for name, action in group.items()},
    **_LAST,
    # These are reached by a key or from the list of classes, and not from the menu.
    "open_student": views.open_student,
    "reply": directives.reply,
    "mistakes": code.mistakes,
    "allow_code": ActionContext.allow_code,
    "several": several,
    "profiles": classes.profiles,
    "demo": classes.demo,
}
