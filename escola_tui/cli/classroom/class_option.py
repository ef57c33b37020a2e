"""`--class`, which chooses among a teacher's classes."""

import argparse

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.text import fold, one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.teacher.classes import KnownClass, classes_named
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.cli.terminal import passphrase_of


def chosen_class(options: argparse.Namespace) -> str | None:
    """Return the class that `--class` names, before or after an action, and refuse a second one."""
    names = _names_given(options)
    if len(names) > 1 and len(classes_named(paths.home(), names)) > 1:
        raise BadInput("classroom.one_class", names="; ".join(names))
    return names[0] if names else None


def chosen_classes(options: argparse.Namespace) -> list[KnownClass]:
    """Return the classes that an action goes to. Only one that has `--every-class` may go to several."""
    if not hasattr(options, "every_class"):
        chosen_class(options)
    every, names = getattr(options, "every_class", False), _names_given(options)
    if every and names:
        raise BadInput("classroom.every_or_some")
    classes = classes_named(paths.home(), names, every=every)
    if len(classes) > 1 and getattr(options, "student", None):
        raise BadInput("classroom.students_of_one_class")
    return classes


def unlocked(known: KnownClass, say: Translator) -> Classroom:
    return known.open(passphrase_of(known.name, say) if known.needs_passphrase else None)


def _names_given(options: argparse.Namespace) -> list[str]:
    given = [name for place in ("chosen", "of_group", "class") for name in getattr(options, place, None) or ()]
    return list({fold(one_line(name)): name for name in given}.values())
