"""`/help`: what is useful now. `/help all` describes every command."""

from escola_tui.base.text import fold
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.school.core import commands
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.cue import Cue
from escola_tui.school.useful_commands import UsefulCommands

_ON_CODE = (Verb.CODE, Verb.RUN, Verb.TRACE, Verb.CHECK)
# What the five keys do on the full screen.
_MAIN: dict[Cue, tuple[Verb, ...]] = {
    "reading": (Verb.NEXT, Verb.STUCK),
    "question": (Verb.SHOW, Verb.STUCK),
    "ready": (Verb.NEXT,),
    "at_pace": (Verb.NEXT,),
    "practice": (*_ON_CODE, Verb.STUCK),
    "puzzle": (Verb.PUZZLE, Verb.ORDER, Verb.STUCK),
    "review": _ON_CODE,
    "playing": _ON_CODE,
    "running": (Verb.END, Verb.CANCEL),
    "retry": (Verb.RETRY,),
}


def useful_now(what_to_do: str, cue: Cue, useful: UsefulCommands, say: Translator) -> str:
    """What to do, the few commands for it, and only the names of the others: a screen reader speaks every line."""
    first = [verb for verb in (*_MAIN.get(cue, ()), *useful.first) if verb in useful]
    others = [verb.spelt(say) for verb in Verb if verb in useful and verb not in (*first, Verb.HELP)]
    return "\n".join(
        [
            f"{say('help.now')}: {what_to_do}",
            *(f"{verb.usage(say)}: {useful.description(verb)}." for verb in first),
            say("plain.help_all", word=say("plain.all")),
            say("plain.help_others", commands=", ".join(others)),
        ]
    )


def asks_for_every_command(line: str) -> bool:
    """Whether the line is `/help all`, in any language."""
    match commands.parse(line):
        case Command(Verb.HELP, word):
            return any(fold(word) == Translator(locale)("plain.all") for locale in LOCALES)
        case _:
            return False


def every_command(say: Translator) -> str:
    lines = [say("plain.help")]
    for verb in Verb:
        english = verb.spelt(Translator("en"))
        also = "" if english == verb.spelt(say) else f" ({english})"
        lines.append(f"{verb.usage(say)}{also}: {verb.description(say)}.")
    return "\n".join(lines)
