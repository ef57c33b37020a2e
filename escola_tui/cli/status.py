"""`escola status`."""

import argparse
import json

from escola_tui.base import paths
from escola_tui.base.translator import Translator
from escola_tui.classroom.student.link import link_of
from escola_tui.plain.speech import progress_text
from escola_tui.school.core.step_context import StepContext
from escola_tui.storage.profiles import profile_named
from escola_tui.storage.progress_store import ProgressStore
from escola_tui.study.app_context import AppContext
from escola_tui.study.status import as_if_opened, status


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--course", metavar="ID_OR_PATH", required=True, help=say("cli.course"))
    parser.add_argument("--student", metavar="NAME", required=True, help=say("cli.student"))
    parser.add_argument("--json", action="store_true", help=say("cli.json"))


def run(options: argparse.Namespace, say: Translator) -> int:
    app_context = AppContext(paths.home(), say)
    profile = profile_named(app_context.home, options.student)
    course, link = app_context.course(options.course, profile), link_of(profile)
    placement = link.policy.placement if link and link.course_id == course.id else True
    context = StepContext(course, say, app_context.clock(), placement=placement)
    state = as_if_opened(context, ProgressStore(profile.progress_folder(course.id), course).state)
    if options.json:
        print(json.dumps({"student": profile.name} | status(context, state), ensure_ascii=False))
    else:
        print(progress_text(context, state))
    return 0
