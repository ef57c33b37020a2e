"""The questions before a lesson, for whatever the options left open: who is studying, and what."""

import getpass
import sys

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.text import clean
from escola_tui.curriculum.course import Course
from escola_tui.plain.console import Console
from escola_tui.plain.keyboard import Keyboard
from escola_tui.school.core import commands
from escola_tui.storage.profiles import Profile, profile_named
from escola_tui.study.app_context import Campus


class _Left(Exception):
    """The input ended, or the student typed `/exit`, before the lesson began."""


async def enter(campus: Campus, profile: Profile | None, course_name: str | None) -> None:
    keyboard = Keyboard()
    try:
        profile = profile or await _ask_name(campus, keyboard)
        await _ask_pin(campus, profile, keyboard)
        name = course_name or campus.usual_course(profile)
        course = campus.course(name, profile) if name else await _ask_course(campus, profile, keyboard)
    except _Left:
        return
    await Console(campus, profile, course, keyboard).run()


async def _ask_name(campus: Campus, keyboard: Keyboard) -> Profile:
    while True:
        try:
            return profile_named(campus.home, await _ask(campus.say("plain.ask_name"), keyboard))
        except BadInput as error:
            print(error.sentence(campus.say))


async def _ask_pin(campus: Campus, profile: Profile, keyboard: Keyboard) -> None:
    if profile.record.pin:
        question = campus.say("plain.ask_pin")
        pin = getpass.getpass(f"{question} ") if sys.stdin.isatty() else await _ask(question, keyboard)
        if not profile.admits(pin):
            raise BadInput("plain.wrong_pin", name=profile.name)


async def _ask_course(campus: Campus, profile: Profile, keyboard: Keyboard) -> Course:
    offers = {str(number): offer for number, offer in enumerate(campus.offers(profile), 1)}
    listing = "\n".join(f"{number}. {offer.title}. {offer.description}".strip() for number, offer in offers.items())
    while True:
        chosen = await _ask(f"{listing}\n{campus.say('plain.ask_course')}", keyboard)
        try:
            return campus.course(offers[chosen].name if chosen in offers else chosen, profile)
        except EscolaError as error:
            print(clean(error.sentence(campus.say)))


async def _ask(question: str, keyboard: Keyboard) -> str:
    print(clean(question), flush=True)
    line = await keyboard.line()
    if line is None or commands.parse(line) == commands.Command(commands.Verb.EXIT):
        raise _Left
    return line.strip()
