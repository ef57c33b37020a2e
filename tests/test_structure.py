"""The shape of the package: what keeps it easy to find one's way in."""

import ast
import graphlib
import importlib
from collections import Counter

import grimp
import pytest

from tests.support.command import ROOT
from tests.support.systems import linux_by_design

SOURCES = sorted((ROOT / "escola_tui").rglob("*.py"))


def test_no_class_name_is_used_twice():
    names = Counter(
        node.name
        for source in SOURCES
        for node in ast.parse(source.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_holds_over_22_modules():
    modules = Counter(source.parent for source in SOURCES if source.name != "__init__.py")
    assert {folder: count for folder, count in modules.items() if count > 22} == {}


def test_there_is_no_import_circle_even_through_a_late_or_a_type_only_import():
    graph = grimp.build_graph("escola_tui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(SOURCES)


@pytest.mark.slow
@linux_by_design("the benchmarks")
def test_every_benchmark_can_still_be_imported():
    for path in (ROOT / "tests" / "benchmarks").glob("[!_]*.py"):
        assert importlib.import_module(f"tests.benchmarks.{path.stem}").__doc__
