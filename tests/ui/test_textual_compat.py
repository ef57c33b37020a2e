"""An override of a name that Textual has dropped is never called, and nothing else would say so."""

import ast
import inspect
from pathlib import Path

import pytest
import textual
from textual import _compositor, _wrap, _xterm_parser, constants
from textual.app import App
from textual.widgets import TextArea

from escola_tui import ui
from escola_tui.ui.textual_compat.app import HookedApp
from escola_tui.ui.textual_compat.text_area import PatchedTextArea


def nodes_of(path):
    return list(ast.walk(ast.parse(Path(path).read_text(encoding="utf-8"))))


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


@pytest.mark.parametrize(("ours", "theirs"), [(HookedApp, App), (PatchedTextArea, TextArea)])
async def test_every_private_attribute_that_we_use_or_override_exists(ours, theirs):
    nodes = nodes_of(inspect.getfile(ours))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and is_private(node.attr)}
    overridden = {node.name for node in nodes if isinstance(node, ast.FunctionDef) and is_private(node.name)}
    assert used
    assert overridden
    # A text area's documents are Textual's too.
    area = TextArea(language="python")
    known = {*dir(theirs()), *dir(area.document), *dir(area.wrapped_document)}
    assert (used | overridden) - known == set()
    for name in overridden:
        expected = inspect.signature(getattr(theirs, name)).parameters
        assert list(inspect.signature(getattr(ours, name)).parameters) == list(expected), name


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (_wrap, "compute_wrap_offsets"),
        (_xterm_parser, "XTermParser"),
        (_xterm_parser, "BRACKETED_PASTE_START"),
        (_xterm_parser, "BRACKETED_PASTE_END"),
        (constants, "DISABLE_KITTY_KEY"),
        (_compositor.Compositor(), "_dirty_regions"),
        (_compositor.Compositor, "_regions_to_spans"),
        (_compositor.Compositor, "render_partial_update"),
        (_compositor.Compositor, "_render_chops"),
    ],
)
def test_every_name_that_we_import_or_set_exists(module, name):
    assert hasattr(module, name)


@pytest.mark.parametrize(
    ("driver", "name"),
    [("linux_driver", "XTermParser"), ("linux_driver", "getincrementaldecoder"), ("win32", "XTermParser")],
)
def test_the_drivers_call_the_names_that_we_replace(driver, name):
    """By their source, since each can be imported only on its own platform."""
    nodes = nodes_of(Path(textual.__file__).parent / "drivers" / f"{driver}.py")
    assert name in {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}


def test_only_textual_compat_imports_private_parts_of_textual():
    folders = set()
    for path in Path(ui.__file__).parent.rglob("*.py"):
        for node in nodes_of(path):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    parts = (f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name).split(
                        "."
                    )
                    if parts[0] == "textual" and any(map(is_private, parts)):
                        folders.add(path.parent.name)
    assert folders == {"textual_compat"}
