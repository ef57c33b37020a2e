"""`escola join`."""

import argparse

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.student.link import bring_work, invitation, join, leave, link_of, what_the_teacher_reads
from escola_tui.classroom.student.profile_choice import offer_to_bring
from escola_tui.classroom.teacher.typed_values import typed_path
from escola_tui.cli.terminal import agrees, ask_secret, at_a_terminal, tell, warn
from escola_tui.storage.profiles import Profile, profile_named
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_context import refuse_during_exam


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", help=say("classroom.help_folder"))
    parser.add_argument("code", metavar="CODE", nargs="*", help=say("classroom.help_code"))
    parser.add_argument("--student", metavar="NAME", help=say("classroom.help_profile"))
    parser.add_argument("--yes", action="store_true", help=say("classroom.help_yes"))
    parser.add_argument("--bring-work", action="store_true", help=say("classroom.help_bring_work"))
    parser.add_argument("--leave", action="store_true", help=say("classroom.help_leave"))


def run(options: argparse.Namespace, say: Translator) -> int:
    if options.leave and options.student:
        return _leave(options.student, say)
    if options.leave or not options.code:
        raise BadInput("classroom.join_usage")
    folder, code = typed_path(options.folder), "".join(options.code)
    home, asking = paths.home(), at_a_terminal() and not options.yes
    invited = invitation(home, folder, code)
    update, earlier = invited.update, invited.earlier if options.student is None else None
    tell(what_the_teacher_reads(say))
    if asking and not agrees(say("classroom.ask_join", class_name=update.class_name, name=update.name), say):
        tell(say("classroom.nothing_changed"))
        return 1
    offer = offer_to_bring(earlier, update, say) if earlier and not invited.has_joined else ""
    if earlier and (options.bring_work or (offer and asking and agrees(offer, say))):
        _require_pin(earlier, say)
        profile = bring_work(home, folder, code, earlier)
    else:
        profile = join(home, folder, code, options.student)
        # Unasked, a namesake's work must not be sent to another teacher.
        if earlier and offer and not asking:
            warn(say("classroom.may_bring", profile=earlier.name))
    if link := link_of(profile):
        link.sync()
        if link.problem:
            warn(link.problem.sentence(say))
    class_name = link.class_name if link else update.class_name  # The teacher may have moved the student since.
    tell(say("classroom.joined", class_name=class_name, name=update.name, profile=profile.name))
    return 0


def _require_pin(profile: Profile, say: Translator) -> None:
    if profile.data.pin and not (at_a_terminal() and profile.admits(ask_secret(say("ui.type_pin", name=profile.name)))):
        raise BadInput("classroom.bring_needs_pin", profile=profile.name)


def _leave(name: str, say: Translator) -> int:
    profile = profile_named(paths.home(), name)
    if link_of(profile) is None:
        raise BadInput("classroom.not_in_a_class", name=profile.name)
    refuse_during_exam(AppContext(paths.home(), say), profile)
    leave(profile)
    tell(say("classroom.left"))
    return 0
