"""The actions of `escola class` that reach the students' computers."""

from argparse import Namespace

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.base.typed_numbers import daily_cap
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.cli.classroom.arguments import recipients
from escola_tui.cli.terminal import tell, warn


def excuse(room: Classroom, options: Namespace, say: Translator) -> None:
    room.coursework.excuse(options.exercise, to := recipients(room, options))
    tell(room.sent_sentence(to, say))


def note(room: Classroom, options: Namespace, say: Translator) -> None:
    room.notes.send(options.text, to := recipients(room, options))
    tell(room.sent_sentence(to, say))


def lower(room: Classroom, options: Namespace, say: Translator) -> None:
    tell(room.lowered_sentence(room.notes.lower_hands(recipients(room, options)), say))


def contact(room: Classroom, options: Namespace, say: Translator) -> None:
    room.rules.set_contact(options.text)
    tell(room.rules.contact_sentence(say))


def ai(room: Classroom, options: Namespace, say: Translator) -> None:
    room.rules.switch_ai(options.choice == "on", to := recipients(room, options))
    tell(room.sent_sentence(to, say))
    if options.choice == "on" and room.policy.connection.provider == "none":
        warn(say("classroom.no_provider_yet"))


def policy(room: Classroom, options: Namespace, say: Translator) -> None:
    from escola_tui.tutor.connection import label, resolve
    from escola_tui.tutor.notice import GEMINI_TERMS

    old = room.policy
    try:
        timeout = None if options.timeout is None else float(options.timeout)
    except ValueError:
        raise BadInput("classroom.bad_number", found=options.timeout) from None
    flags = {name: getattr(options, name) for name in ("provider", "model", "base_url")}
    connection = resolve(old.connection, **flags, timeout=timeout)
    if connection.provider == "none" and (options.model or options.base_url or options.embedding_model):
        raise BadInput("classroom.needs_provider")
    if options.embedding_model is not None:
        connection = connection.replace(embedding_model=options.embedding_model)
    placement = old.placement if options.placement is None else options.placement == "on"
    cap = old.daily_cap if options.daily_cap is None else daily_cap(options.daily_cap)
    room.rules.set_policy(Policy(connection=connection, daily_cap=cap, placement=placement))
    model = " · ".join(filter(None, (label(connection), connection.base_url)))
    tell(say("classroom.policy_model", model=model) if model else say("classroom.policy_no_model"))
    tell(say("classroom.policy_no_cap") if cap is None else say("classroom.policy_cap", tokens=cap))
    tell(say("classroom.policy_placement_on" if placement else "classroom.policy_placement_off"))
    if options.provider == "gemini":
        warn(say("classroom.gemini_terms", terms=GEMINI_TERMS))
