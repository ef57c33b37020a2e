"""`escola serve`."""

import argparse
import asyncio
import os
import re
import socket
from collections.abc import Callable
from pathlib import Path

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.settings import load_settings
from escola_tui.base.translator import Translator
from escola_tui.classroom.shared.folder import chosen_folder
from escola_tui.cli.study import add_model_options, connection_for
from escola_tui.cli.terminal import tell, warn
from escola_tui.runner.process import landlock


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--host", default="127.0.0.1", help=say("serve.help_host"))
    parser.add_argument("--port", type=int, default=8000, metavar="N", help=say("serve.help_port"))
    parser.add_argument("--certificate", type=Path, metavar="FILE", help=say("serve.help_certificate"))
    parser.add_argument("--key", type=Path, metavar="FILE", help=say("serve.help_key"))
    parser.add_argument("--public-url", default="", metavar="URL", help=say("serve.help_public_url"))
    parser.add_argument("--folder", action="append", default=[], metavar="DIR", help=say("serve.help_folder"))
    parser.add_argument("--max-tabs", type=int, default=45, metavar="N", help=say("serve.help_max_tabs"))
    parser.add_argument("--max-runs", type=int, default=os.cpu_count(), metavar="N", help=say("serve.help_max_runs"))
    parser.add_argument("--idle-minutes", type=float, default=45, metavar="N", help=say("serve.help_idle"))
    add_model_options(parser, say)


def run(options: argparse.Namespace, say: Translator) -> int:
    _check(options)
    from escola_tui.serving import server
    from escola_tui.serving.options import ServerOptions
    from escola_tui.serving.seats import Seats

    home = paths.home()
    settings = load_settings(home)
    chosen = ServerOptions(
        home=home,
        locale=say.locale,
        connection=connection_for(options, settings),
        refuses_model=options.provider == "none",
        daily_cap=settings.daily_cap,
        folders=tuple(str(chosen_folder(folder)) for folder in options.folder),
        public_url=options.public_url,
        max_tabs=options.max_tabs,
        max_runs=options.max_runs or 1,
        idle_minutes=options.idle_minutes,
    )
    seats = Seats(home, chosen.folders)
    tls = server.tls_context(options.certificate, options.key) if options.certificate else None

    def announce(addresses: list[tuple[str, int]]) -> None:
        if not seats.folders():
            warn(say("serve.no_class"))
        is_local = all(server.is_loopback(host) for host, _ in addresses)
        if options.public_url.startswith("http:") or not (tls or is_local):
            warn(say("serve.in_clear"))
        tell(say("serve.listening", url=options.public_url or _url(options.host, addresses[0][1], bool(tls))))
        if is_local and not options.public_url:
            tell(say("serve.only_here"))
        print(end="", flush=True)

    asyncio.run(server.serve(chosen, seats, (options.host, options.port), tls, announce))
    return 0


def _check(options: argparse.Namespace) -> None:
    if not landlock.isolates_processes():
        raise BadInput("serve.not_confined")
    limits: dict[str, Callable[[float], bool]] = {
        "port": lambda number: 0 <= number <= 65535,
        "max_tabs": lambda number: number >= 1,
        "max_runs": lambda number: number is None or number >= 1,
        "idle_minutes": lambda number: number > 0,
    }
    for name, is_allowed in limits.items():
        if not is_allowed(getattr(options, name)):
            raise BadInput("serve.bad_number", option=f"--{name.replace('_', '-')}", found=getattr(options, name))
    if options.key and not options.certificate:
        raise BadInput("serve.key_alone")
    if options.public_url and not re.fullmatch(r"https?://[\w.:-]+(/\S*)?", options.public_url):
        raise BadInput("serve.bad_public_url", found=options.public_url)


def _url(host: str, port: int, is_secure: bool) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::", "") else f"[{host}]" if ":" in host else host
    return f"{'https' if is_secure else 'http'}://{name}:{port}/"
