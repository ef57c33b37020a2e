"""`escola class`: all that the dashboard does, and the class's upkeep."""

import argparse
from collections.abc import Callable

from escola_tui.base import paths
from escola_tui.base.translator import Translator
from escola_tui.classroom.teacher.classes import class_named
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.cli.classroom import directives, reports, roster, upkeep
from escola_tui.cli.classroom.class_option import chosen_class
from escola_tui.cli.questions import passphrase_of, warn

Action = Callable[[Classroom, argparse.Namespace, Translator], int | None]


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--class", dest="chosen", action="append", metavar="NAME", help=say("classroom.help_class"))
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, perform: Action | None, *arguments: str) -> None:
        """Each argument is written as in a usage line, after the name of its help: `due:--due DATE`."""
        about = say(f"classroom.about_{name.replace('-', '_')}")
        command = actions.add_parser(name, help=about, description=about)
        command.set_defaults(perform=perform)
        if perform:
            arguments = (*arguments, "class:--class NAME...")
        for argument in arguments:
            topic, _, usage = argument.partition(":")
            _add(command, usage, say(f"classroom.help_{topic}"))

    student, students, yes = "student:STUDENT", "students:--student STUDENT...", "yes:--yes"
    action("init", None, "folder:DIR", "name:--name NAME!", "course:--course ID_OR_PATH!")
    action(
        "import",
        roster.import_,
        *("roster:FILE", yes, "sheet:--sheet NAME", "name_column:--name-column COLUMN..."),
        *(f"{name}_column:--{name}-column COLUMN" for name in ("id", "email", "roll", "status", "class")),
        *("header_row:--header-row ROW", "only_class:--only-class NAME...", "all_classes:--all-classes"),
    )
    action("list", reports.list_, "json:--json")
    action("codes", roster.codes, students, "html:--html FILE")
    details = ("id:--id ID", "email:--email EMAIL")
    action("add", roster.add, "student_name:NAME", *details)
    action("edit", roster.edit, student, "student_name:--name NAME", *details)
    action("replace-code", roster.replace_code, student)
    action("assign", directives.assign, "lesson:LESSON", "due:--due DATE", students)
    action("excuse", directives.excuse, "exercise:EXERCISE", students)
    action("note", directives.note, "text:TEXT", students)
    action("lower", directives.lower, students)
    action("contact", directives.contact, "contact:TEXT")
    action("ai", directives.ai, "switch:on|off", students)
    action(
        "policy",
        directives.policy,
        *("provider:--provider gemini|openai|none", "model:--model NAME", "base_url:--base-url URL"),
        *("embedding_model:--embedding-model NAME", "timeout:--timeout SECONDS"),
        *("daily_cap:--daily-cap TOKENS", "placement:--placement on|off"),
    )
    action("publish", upkeep.publish, "course:COURSE?")
    action(
        "report",
        reports.report,
        *("csv:--csv FILE", "xlsx:--xlsx FILE", "moodle:--moodle FILE"),
        *("separator:--separator semicolon|comma", "moodle_key:--moodle-key email|id"),
        "moodle_max:--moodle-max NUMBER",
    )
    action("check", reports.check, students, "exercise:--exercise EXERCISE...", "unconfined:--yes")
    action("export", reports.export, student, "file_out:FILE")
    action("delete", roster.delete, student, yes)
    action("passphrase", upkeep.passphrase, "remove:--remove")
    action("backup", upkeep.backup, "file_out:FILE")
    action("restore", None, "backup:FILE", "new_folder:--folder DIR")
    action("move", upkeep.move, "new_folder:DIR")


def run(options: argparse.Namespace, say: Translator) -> int:
    if options.perform is None:
        return upkeep.init(options, say) if options.action == "init" else upkeep.restore(options, say)
    known = class_named(paths.home(), chosen_class(options))
    room = known.open(passphrase_of(known.name, say) if known.needs_passphrase else None)
    status: int | None = options.perform(room, options, say)
    if room.problem:
        warn(room.problem.sentence(say))
    return status or 0


def _add(command: argparse.ArgumentParser, usage: str, help_: str) -> None:
    """`!` marks a required option, `?` an optional argument, `...` an option that may repeat, and `|` choices."""
    first, _, value = usage.partition(" ")
    shown = (value or first).rstrip("!?.")
    choices = shown.split("|") if "|" in shown else None
    if not first.startswith("--"):
        name = "choice" if choices else shown.lower()
        nargs = "?" if first.endswith("?") else None
        command.add_argument(name, metavar=shown, choices=choices, nargs=nargs, help=help_)
    elif not value:
        command.add_argument(first, action="store_true", help=help_)
    else:
        how = "append" if value.endswith("...") else "store"
        command.add_argument(first, action=how, metavar=shown, choices=choices, required=value[-1] == "!", help=help_)
