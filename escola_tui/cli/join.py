"""`escola join`."""

import argparse

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.student.link import invitation, join, leave, link_of, what_the_teacher_reads
from escola_tui.classroom.teacher.typed_values import typed_path
from escola_tui.cli.questions import agrees, at_a_terminal, tell, warn
from escola_tui.storage.profiles import profile_named


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", help=say("classroom.help_folder"))
    parser.add_argument("code", metavar="CODE", nargs="*", help=say("classroom.help_code"))
    parser.add_argument("--student", metavar="NAME", help=say("classroom.help_profile"))
    parser.add_argument("--yes", action="store_true", help=say("classroom.help_yes"))
    parser.add_argument("--leave", action="store_true", help=say("classroom.help_leave"))


def run(options: argparse.Namespace, say: Translator) -> int:
    if options.leave and options.student:
        return _leave(options.student, say)
    if options.leave or not options.code:
        raise BadInput("classroom.join_usage")
    folder, code = typed_path(options.folder), "".join(options.code)
    update = invitation(folder, code)
    tell(what_the_teacher_reads(say))
    question = say("classroom.ask_join", class_name=update.class_name, name=update.name)
    if at_a_terminal() and not options.yes and not agrees(question, say):
        tell(say("classroom.nothing_changed"))
        return 1
    profile = join(paths.home(), folder, code, options.student)
    if link := link_of(profile):
        link.sync()
        if link.problem:
            warn(link.problem.sentence(say))
    tell(say("classroom.joined", class_name=update.class_name, name=update.name, profile=profile.name))
    return 0


def _leave(name: str, say: Translator) -> int:
    profile = profile_named(paths.home(), name)
    if link_of(profile) is None:
        raise BadInput("classroom.not_in_a_class", name=profile.name)
    leave(profile)
    tell(say("classroom.left"))
    return 0
