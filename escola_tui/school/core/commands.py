"""The `/` commands and their Portuguese aliases."""

from enum import StrEnum
from functools import cache

from escola_tui.base.frozen import frozen
from escola_tui.base.model import closest
from escola_tui.base.text import fold
from escola_tui.base.translator import LOCALES, Translator


class Verb(StrEnum):
    """The `/` commands, in the order of the help. The catalogue's area `commands` names and describes each."""

    NEXT = "next"
    SKIP = "skip"
    NEVER = "never"
    PLACEMENT = "placement"
    STUCK = "stuck"
    HINT = "hint"
    WHY = "why"
    EXAMPLE = "example"
    PUZZLE = "puzzle"
    ORDER = "order"
    CODE = "code"
    RUN = "run"
    TRACE = "trace"
    CHECK = "check"
    SHOW = "show"
    STARTER = "starter"
    SOLUTION = "solution"
    MINE = "mine"
    PRACTICE = "practice"
    EASIER = "easier"
    HARDER = "harder"
    PLAY = "play"
    BACK = "back"
    OPEN = "open"
    TRY = "try"
    PROGRAMS = "programs"
    RENAME = "rename"
    DELETE = "delete"
    FILES = "files"
    SVG = "svg"
    MULTILINE = "multiline"
    END = "end"
    CANCEL = "cancel"
    RETRY = "retry"
    SEARCH = "search"
    PROGRESS = "progress"
    GOTO = "goto"
    READ = "read"
    REVIEW = "review"
    ASSIGNMENTS = "assignments"
    COMMENTS = "comments"
    REPLY = "reply"
    HAND_IN = "handin"
    TEACHER = "teacher"
    TALK = "talk"
    LIKES = "likes"
    QUIET = "quiet"
    PERSONA = "persona"
    RESET = "reset"
    SETTINGS = "settings"
    ACCEPT = "accept"
    HELP = "help"
    EXIT = "exit"

    def spelt(self, say: Translator) -> str:
        """The name by which it is typed: `/dica` or `/hint`."""
        return self.usage(say).split()[0]

    def usage(self, say: Translator) -> str:
        """The name with its arguments: `/goto LESSON`."""
        return say(f"commands.{self}").partition(" | ")[0]

    def description(self, say: Translator) -> str:
        return say(f"commands.{self}").partition(" | ")[2]


@frozen
class Command:
    """A `/` command with the rest of its line."""

    verb: Verb
    argument: str = ""


@frozen
class Unknown:
    """A line that starts like a command and names none, with the command that it may have meant."""

    typed: str
    meant: str | None


@cache
def spellings() -> dict[str, Verb]:
    """Every command's name in every language, without its slash."""
    return {verb.spelt(Translator(locale))[1:]: verb for locale in LOCALES for verb in Verb}


def parse(line: str) -> Command | Unknown | None:
    """Read a line as a command, or return None if it is none. One that starts with `//` or `/*` is code."""
    line = line.strip()
    if not line.startswith("/") or line.startswith(("//", "/*")):
        return None
    word, *argument = line.split(maxsplit=1)
    name, known = fold(word[1:40]), spellings()
    if name in known:
        return Command(known[name], "".join(argument))
    meant = closest(name, known)
    return Unknown(word[:40], meant and f"/{meant}")
