"""The actions of `escola class` on grading periods, and on grades set by hand."""

from argparse import Namespace

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.plan import Term
from escola_tui.classroom.teacher import typed_values as typed
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.terms import TermRules
from escola_tui.cli.terminal import agrees, at_a_terminal, print_json, tell, warn


def term(room: Classroom, options: Namespace, say: Translator) -> int:
    if options.remove:
        found = room.terms.called(options.name)
        by_hand = len(room.plan.overrides_of(found))
        if by_hand and not confirmed(say("terms.ask_remove", name=found.name, count=by_hand), options, say):
            return 1
        tell(say("terms.removed", name=room.terms.remove(options.name).name))
        return 0
    exams = options.exam and [name for name in options.exam if not typed.is_off(name)]
    saved = room.terms.save(options.name, options.lessons, exams, **_rules(options, say))
    _tell_rules(room, saved, say)
    if options.weights and not saved.exams:
        warn(say("terms.weights_wait"))
    return 0


def terms(room: Classroom, options: Namespace, say: Translator) -> None:
    if options.json:
        rows = [one.model_dump(mode="json", exclude={"id", "revision", "removed"}) for one in room.terms.all()]
        print_json(rows)
        return
    for one in room.terms.all():
        _tell_rules(room, one, say)
    if not room.terms.all():
        tell(say("terms.none"))


def override(room: Classroom, options: Namespace, say: Translator) -> None:
    if (options.term is None) == (options.exam is None):
        raise BadInput("terms.term_or_exam")
    student, grade = room.student_called(options.student), typed.grade(options.grade)
    if options.exam is None:
        room.terms.override(options.term, student.key, grade, options.reason or "")
    else:
        room.exams.override(options.exam, student.key, grade, options.reason or "")
    if grade is None:
        tell(say("terms.override_removed", name=student.name))
    else:
        tell(say("terms.overridden", name=student.name, grade=typed.number_text(grade, say)))


def confirmed(question: str, options: Namespace, say: Translator) -> bool:
    """Ask before something that cannot be undone. Off a terminal it takes `--yes`."""
    if not options.yes and not at_a_terminal():
        raise BadInput("terms.needs_yes", question=question)
    if not (answer := options.yes or agrees(question, say)):
        tell(say("classroom.nothing_changed"))
    return bool(answer)


def _tell_rules(room: Classroom, shown: Term, say: Translator) -> None:
    tell("\n  ".join([shown.name, *room.terms.rules(shown, say)]))


def _rules(options: Namespace, say: Translator) -> TermRules:
    rules = TermRules()
    if options.scale is not None:
        rules["scale"] = typed.scale(options.scale)
    if options.weights is not None:
        rules["exercises_weight"], rules["exams_weight"] = typed.weights(options.weights)
    if options.late is not None:
        rules["late"] = typed.percentage(options.late)
    if options.guided is not None:
        rules["guided"] = typed.percentage(options.guided)
    if options.placed is not None:
        rules["placed"] = options.placed
    if options.ends is not None:
        rules["ends"] = None if typed.is_off(options.ends) else typed.due_date(options.ends, say)
    return rules
