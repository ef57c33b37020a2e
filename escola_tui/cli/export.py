"""`escola export`."""

import argparse
from functools import partial

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.model import closest
from escola_tui.base.translator import Translator
from escola_tui.classroom.bundle import export_profile
from escola_tui.classroom.teacher.typed_values import file_to_write
from escola_tui.cli.terminal import tell, warn
from escola_tui.school.stored.facts import Obeyed
from escola_tui.storage.fact_log import LogEntry
from escola_tui.storage.profiles import all_profiles, profile_named
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_context import exam_of


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("file", metavar="FILE", help=say("classroom.help_file_out"))
    parser.add_argument("--student", metavar="NAME", required=True, help=say("classroom.help_whose"))


def run(options: argparse.Namespace, say: Translator) -> int:
    profile, file = profile_named(paths.home(), options.student), file_to_write(options.file)
    if not profile.exists:
        meant = closest(profile.name, (known.name for known in all_profiles(paths.home())))
        raise BadInput(
            "classroom.no_profile_meant" if meant else "classroom.no_profile", name=profile.name, meant=meant
        )
    exam = exam_of(AppContext(paths.home(), say), profile)
    if exam:
        warn(say("sitting.export_answers_only", name=profile.name))
    for course, count in export_profile(profile, file, partial(_is_of, exam.id) if exam else None).items():
        tell(say("classroom.course_events", course=course, count=count))
    tell(say("classroom.exported", name=profile.name, path=file))
    return 0


def _is_of(sitting: str, entry: LogEntry) -> bool:
    """Whether a line is about this sitting. Those carry the answers to another seat when there is no class folder."""
    about = entry.fact.directive if isinstance(entry.fact, Obeyed) else entry.fact
    return getattr(about, "sitting", None) == sitting
