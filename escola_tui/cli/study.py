"""`escola` and `escola --plain`."""

import argparse

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.settings import load_settings
from escola_tui.base.words import Words
from escola_tui.storage.profiles import profile_named
from escola_tui.study.campus import Campus
from escola_tui.tutor.connection import resolve


def configure(parser: argparse.ArgumentParser, say: Words) -> None:
    parser.add_argument("--plain", action="store_true", help=say("cli.plain"))
    parser.add_argument("--course", metavar="ID_OR_PATH", help=say("cli.course"))
    parser.add_argument("--student", metavar="NAME", help=say("cli.student"))
    parser.add_argument("--provider", choices=("gemini", "openai", "none"), help=say("cli.provider"))
    parser.add_argument("--model", metavar="NAME", help=say("cli.model"))
    parser.add_argument("--base-url", metavar="URL", help=say("cli.base_url"))
    parser.add_argument("--timeout", metavar="SECONDS", type=float, help=say("cli.timeout"))
    parser.add_argument("--accept-notice", action="store_true", help=say("cli.accept_notice"))


def campus_for(options: argparse.Namespace, say: Words) -> Campus:
    home = paths.home()
    settings = load_settings(home)
    flags = {name: getattr(options, name) for name in ("provider", "model", "base_url", "timeout")}
    return Campus(
        home,
        say,
        settings,
        resolve(settings.connection, **flags),
        refuses_model=options.provider == "none",
        accept_notice=options.accept_notice,
        full_screen=not options.plain,
    )


def run(options: argparse.Namespace, say: Words) -> int:
    campus = campus_for(options, say)
    profile = None if options.student is None else profile_named(campus.home, options.student)
    if options.plain:
        import asyncio

        from escola_tui.plain.door import enter

        asyncio.run(enter(campus, profile, options.course))
        return 0
    raise BadInput("cli.needs_terminal")
