"""`escola portfolio`: a student's work as files that run without Escola."""

import argparse
import os

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.cli.terminal import tell
from escola_tui.storage.profiles import profile_named
from escola_tui.study.app_context import AppContext
from escola_tui.study.portfolio import portfolio_of, write_portfolio


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("folder", metavar="DIR", help=say("cli.portfolio_folder"))
    parser.add_argument("--course", metavar="ID_OR_PATH", required=True, help=say("cli.course"))
    parser.add_argument("--student", metavar="NAME", required=True, help=say("cli.student"))


def run(options: argparse.Namespace, say: Translator) -> int:
    app_context, folder = AppContext(paths.home(), say), paths.expanded(options.folder)
    profile = profile_named(app_context.home, options.student)
    if not profile.exists:
        raise BadInput("workshop.portfolio_no_student", name=profile.name)
    if os.path.exists(folder) and not folder.is_dir():  # noqa: PTH110 (pathlib raises for a name that is too long)
        raise BadInput("workshop.portfolio_not_a_folder", path=folder)
    work = portfolio_of(app_context, profile, options.course)
    if not work.files:
        tell(say("workshop.portfolio_empty", name=profile.name))
        return 0
    for spare in write_portfolio(folder, work.files):
        tell(say("workshop.portfolio_set_aside", path=spare))
    tell(say("workshop.portfolio_written", exercises=work.exercises, programs=work.programs, path=folder))
    return 0
