"""The actions of `escola class` on the class itself: its folder, its course and its key."""

import os
from argparse import Namespace

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.shared.folder import is_inside
from escola_tui.classroom.teacher.classes import create_class, read_backup, restore_class
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import file_to_write, typed_path
from escola_tui.cli.classroom.reports import collected
from escola_tui.cli.terminal import new_passphrase, passphrase_of, tell, warn


def init(options: Namespace, say: Translator) -> int:
    chosen = os.environ.get("ESCOLA_PASSPHRASE") or new_passphrase(say)
    room = create_class(paths.home(), typed_path(options.dir), options.name, options.course, chosen)
    tell(say("classroom.created", name=room.name, course=room.course.title(say.locale), folder=room.folder))
    if older_seats := room.upkeep.older_seats_sentence(say):
        warn(older_seats)
    if is_inside(paths.home(), room.folder):
        warn(say("classroom.home_inside_folder", home=paths.home()))
    if room.upkeep.course_source and is_inside(typed_path(room.upkeep.course_source), room.folder):
        warn(say("classroom.course_inside_folder", path=room.upkeep.course_source))
    if room.problem:
        warn(room.problem.sentence(say))
    return 0


def restore(options: Namespace, say: Translator) -> int:
    backup = read_backup(typed_path(options.file))
    secret = passphrase_of(backup.header.name, say) if backup.header.salt else None
    room = restore_class(paths.home(), backup, secret, None if options.folder is None else typed_path(options.folder))
    tell(say("classroom.restored", name=room.name, count=len(collected(room, say))))
    if room.problem:
        warn(f"{room.problem.sentence(say)} {say('classroom.move_it')}")
    return 0


def publish(room: Classroom, options: Namespace, say: Translator) -> None:
    changed = room.upkeep.publish(options.course)
    tell(say("classroom.published" if changed else "classroom.published_same", course=room.course.title(say.locale)))
    if older_seats := room.upkeep.older_seats_sentence(say):
        warn(older_seats)


def passphrase(room: Classroom, options: Namespace, say: Translator) -> None:
    chosen = None if options.remove else new_passphrase(say)
    if not (chosen or options.remove):
        raise BadInput("classroom.no_new_passphrase")
    room.upkeep.set_passphrase(chosen)
    tell(say("classroom.passphrase_set" if chosen else "classroom.passphrase_removed"))


def backup(room: Classroom, options: Namespace, say: Translator) -> None:
    room.upkeep.back_up(file := file_to_write(options.file))
    tell(say("classroom.backed_up_locked" if room.upkeep.has_passphrase else "classroom.backed_up_open", path=file))


def move(room: Classroom, options: Namespace, say: Translator) -> None:
    room.upkeep.move_to(typed_path(options.dir))
    tell(say("classroom.moved", folder=room.folder))
