"""`escola usb`: builds a folder that runs Escola on Windows with nothing installed."""

import argparse
import tempfile
from pathlib import Path

from escola_tui.base.errors import DiskFault
from escola_tui.base.paths import expanded
from escola_tui.base.translator import Translator
from escola_tui.cli.terminal import progress_bar, tell
from escola_tui.usb import destination, downloads, launchers, layout, program


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=say("usb.help_folder"))
    parser.add_argument("--progress", choices=("usb", "pc"), help=say("usb.help_progress"))
    parser.add_argument("--no-node", action="store_true", help=say("usb.help_no_node"))


def run(options: argparse.Namespace, say: Translator) -> int:
    folder = expanded(options.folder).absolute()
    downloads.require_tools()
    try:
        destination.check_destination(folder)
    except OSError as error:
        raise DiskFault(folder, error) from error
    with tempfile.TemporaryDirectory(prefix="escola-usb-", ignore_cleanup_errors=True) as scratch:
        try:
            built = _build(Path(scratch), say, with_node=not options.no_node)
        except OSError as error:
            raise DiskFault(Path(scratch), error) from error
        tell(say("usb.copying", path=folder))
        with progress_bar("") as on_progress:
            size = destination.install(built, folder, options.progress, on_progress)
    tell(say("usb.built", size=size // destination.MEGABYTE, student=launchers.STUDENT, read_me=layout.READ_ME))
    if any((folder / layout.DATA).glob("*")):
        tell(say("usb.data_kept", data=layout.DATA))
    return 0


def _build(scratch: Path, say: Translator, *, with_node: bool) -> Path:
    built = scratch / "program"
    tell(say("usb.fetching_runtimes" if with_node else "usb.fetching_python"))
    packages = downloads.fetch_runtimes(scratch / "conda", with_node=with_node)
    program.add_runtimes(built, packages)
    tell(say("usb.fetching_libraries"))
    downloads.fetch_libraries(built / layout.LIBRARIES)
    program.add_escola(built)
    program.write_contents(built, packages)
    tell(say("usb.compiling"))
    program.compile_bytecode(built, downloads.compiler(built / layout.PYTHON / "python.exe", scratch / "compiler"))
    program.pack_model_clients(built)
    return built
