"""The `/` commands and their Portuguese aliases."""

from dataclasses import dataclass
from enum import StrEnum

from escola_tui.base.model import closest
from escola_tui.base.text import fold
from escola_tui.base.translator import LOCALES, Translator


class Verb(StrEnum):
    """In the order of the help. The catalogue's area `commands` has each one's names and description."""

    NEXT = "next"
    SKIP = "skip"
    NEVER = "never"
    HINT = "hint"
    CODE = "code"
    RUN = "run"
    CHECK = "check"
    SHOW = "show"
    STARTER = "starter"
    SOLUTION = "solution"
    MULTILINE = "multiline"
    END = "end"
    CANCEL = "cancel"
    RETRY = "retry"
    SEARCH = "search"
    PROGRESS = "progress"
    GOTO = "goto"
    READ = "read"
    REVIEW = "review"
    TEACHER = "teacher"
    PERSONA = "persona"
    RESET = "reset"
    SETTINGS = "settings"
    ACCEPT = "accept"
    HELP = "help"
    EXIT = "exit"

    def spelt(self, say: Translator) -> str:
        """`/dica` or `/hint`."""
        return self.usage(say).split()[0]

    def usage(self, say: Translator) -> str:
        """`/goto LESSON`."""
        return say(f"commands.{self}").partition(" | ")[0]

    def description(self, say: Translator) -> str:
        return say(f"commands.{self}").partition(" | ")[2]


@dataclass(frozen=True)
class Command:
    verb: Verb
    argument: str = ""


@dataclass(frozen=True)
class Unknown:
    typed: str
    meant: str | None


def spellings() -> dict[str, Verb]:
    """Every command's name in every language, without its slash."""
    return {verb.spelt(Translator(locale))[1:]: verb for locale in LOCALES for verb in Verb}


def parse(line: str) -> Command | Unknown | None:
    """None: the line is no command. One that starts with `//` or `/*` is code."""
    line = line.strip()
    if not line.startswith("/") or line.startswith(("//", "/*")):
        return None
    word, *argument = line.split(maxsplit=1)
    name, known = fold(word[1:40]), spellings()
    if name in known:
        return Command(known[name], "".join(argument))
    meant = closest(name, known)
    return Unknown(word[:40], meant and f"/{meant}")
