"""`escola status`."""

import argparse

from escola_tui.base import paths
from escola_tui.base.translator import Translator
from escola_tui.cli.terminal import print_json
from escola_tui.plain.speech import progress_text
from escola_tui.storage.profiles import profile_named
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_context import as_if_opened, exam_of
from escola_tui.study.status import status


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--course", metavar="ID_OR_PATH", required=True, help=say("cli.course"))
    parser.add_argument("--student", metavar="NAME", required=True, help=say("cli.student"))
    parser.add_argument("--json", action="store_true", help=say("cli.json"))


def run(options: argparse.Namespace, say: Translator) -> int:
    app_context = AppContext(paths.home(), say)
    profile = profile_named(app_context.home, options.student)
    context, state = as_if_opened(app_context, profile, app_context.course(options.course, profile))
    if options.json:
        found = {"student": profile.name} | status(context, state)
        # The lesson's draft in another course is earlier code too.
        if not state.exam and exam_of(app_context, profile):
            found["draft"] = ""
        print_json(found)
    else:
        print(progress_text(context, state))
    return 0
