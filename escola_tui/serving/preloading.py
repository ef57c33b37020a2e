"""What the tabs' parent loads once, so that no tab spends time or memory on it. All of it ships with Escola."""

import contextlib
import gc
from functools import cache
from importlib import import_module

from escola_tui.base.errors import EscolaError
from escola_tui.base.model import Model
from escola_tui.base.translator import CATALOGUE, LOCALES, area
from escola_tui.curriculum.loader import built_in_courses, load_course

# The app, and what it imports only when a student first edits, checks, runs, steps or asks.
_MODULES = (
    "escola_tui.serving.options",
    "escola_tui.ui.app",
    "escola_tui.ui.widgets.exercise_pane",
    "escola_tui.ui.stepper.screen",
    "escola_tui.ui.menu",
    "escola_tui.school.machine",
    "escola_tui.study.jobs",
    "escola_tui.study.live_job",
    "escola_tui.classroom.student.link",
    "escola_tui.classroom.student.admission",
    "escola_tui.runner.check",
    "escola_tui.runner.generated",
    "escola_tui.runner.feedback.cards",
    "escola_tui.runner.feedback.causes.python.rules",
    "escola_tui.runner.feedback.remarks",
    "escola_tui.runner.tracing.recording",
    "escola_tui.diagnosis.search",
    "escola_tui.diagnosis.wording",
    "escola_tui.intents.classifier",
    "escola_tui.intents.distress",
    "escola_tui.tutor.search.keywords",
    "concurrent.futures.thread",
    "ctypes",
    "filelock",
    "markdown_it.tree",
    "nacl.secret",
    "nacl.signing",
    "snowballstemmer",
    "sqlite3",
    "tree_sitter_javascript",
    "tree_sitter_python",
)
_FOR_ANY_MODEL = ("escola_tui.tutor.tutor", "escola_tui.study.briefing", "escola_tui.judge.review")
_FOR_A_MODEL = {
    "gemini": (*_FOR_ANY_MODEL, "escola_tui.tutor.providers.gemini"),
    "openai": (*_FOR_ANY_MODEL, "escola_tui.tutor.providers.compatible"),
}


@cache
def preload(provider: str) -> None:
    """Load what a tab needs whose class has this provider. A fault is left for the tab, which can tell the student."""
    for name in (*_MODULES, *_FOR_A_MODEL.get(provider, ())):
        with contextlib.suppress(ImportError):
            import_module(name)
    for locale in LOCALES:
        for file in (CATALOGUE / locale).glob("*.toml"):
            area(locale, file.stem)
    for folder in built_in_courses():
        with contextlib.suppress(EscolaError):
            list(load_course(folder).exercises)  # This parses every lesson.
    _build_validators(Model)
    gc.collect()
    gc.freeze()  # A collection in a tab would write to every object, and so copy every page.


def _build_validators(base: type[Model]) -> None:
    for model in base.__subclasses__():
        model.model_rebuild(raise_errors=False)
        _build_validators(model)
