"""An argument parser whose own words (usage, headings, errors) come from the catalogue."""

import argparse
import functools
import re
import sys
from typing import Any, NoReturn

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator

# argparse hands over its errors as English sentences, so they are told apart by their wording.
_ERRORS = {
    "cli.parser_unrecognized": r"unrecognized arguments: (?P<given>.*)",
    "cli.parser_required": r"the following arguments are required: (?P<names>.*)",
    "cli.parser_one_required": r"one of the arguments (?P<names>.*) is required",
    "cli.parser_ambiguous": r"ambiguous option: (?P<given>.*) could match (?P<names>.*)",
    "cli.parser_conflict": r"argument (?P<name>\S+): not allowed with argument (?P<other>.*)",
    "cli.parser_takes_no_value": r"argument (?P<name>\S+): ignored explicit argument (?P<given>.*)",
    "cli.parser_needs_value": r"argument (?P<name>\S+): expected (?:at least )?one argument",
    "cli.parser_not_a_number": r"argument (?P<name>\S+): invalid (?:int|float) value: (?P<given>.*)",
    "cli.parser_bad_choice": r"argument (?P<name>\S+): invalid choice: (?P<given>.*) \(choose from (?P<names>.*)\)",
}


class TranslatedParser(argparse.ArgumentParser):
    """Speaks the user's language, and so do the parsers of its subcommands."""

    def __init__(self, say: Translator, *, add_help: bool = True, **options: Any) -> None:
        super().__init__(add_help=False, **options)
        self._say = say
        self._positionals.title = say("cli.parser_positionals")
        self._optionals.title = say("cli.parser_options")
        if add_help:
            self.add_argument("-h", "--help", action="help", help=say("cli.parser_help"))

    def add_subparsers(self, **options: Any) -> Any:
        return super().add_subparsers(parser_class=functools.partial(TranslatedParser, self._say), **options)  # type: ignore[call-overload]

    def format_usage(self) -> str:
        return self._with_translated_usage(super().format_usage())

    def format_help(self) -> str:
        return self._with_translated_usage(super().format_help())

    def error(self, message: str) -> NoReturn:
        for key, pattern in _ERRORS.items():
            if found := re.fullmatch(pattern, message, re.DOTALL):
                message = self._say(key, **found.groupdict())
                break
        self.print_usage(sys.stderr)
        self.exit(2, clean(self._say("cli.parser_error", program=self.prog, cause=message)) + "\n")

    def _with_translated_usage(self, text: str) -> str:
        """Padding the word to the English one's width keeps the lines under it aligned."""
        english = "usage: "
        return text.replace(english, self._say("cli.parser_usage").ljust(len(english)), 1)
