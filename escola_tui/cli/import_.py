"""`escola import`."""

import argparse

from escola_tui.base import paths
from escola_tui.base.translator import Translator
from escola_tui.classroom.bundle import import_bundle
from escola_tui.classroom.student.link import link_of
from escola_tui.classroom.teacher.typed_values import typed_path
from escola_tui.cli.terminal import tell


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("file", metavar="FILE", help=say("classroom.help_bundle"))
    parser.add_argument("--student", metavar="NAME", help=say("classroom.help_import_profile"))


def run(options: argparse.Namespace, say: Translator) -> int:
    imported = import_bundle(paths.home(), typed_path(options.file), options.student)
    for course, count in imported.new.items():
        tell(say("classroom.course_new_events", course=course, count=count))
    key = "classroom.imported" if any(imported.new.values()) else "classroom.imported_nothing"
    tell(say(key, name=imported.profile.name))
    if link := link_of(imported.profile):
        link.sync()
    return 0
