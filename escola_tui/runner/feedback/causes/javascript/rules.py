"""All the rules for JavaScript. Importing a module registers its rules, and they are tried in that order."""

# ruff: noqa: F401, I001

from collections.abc import Iterator

from escola_tui.runner.feedback.causes.evidence import Failure, NamedCause
from escola_tui.runner.feedback.causes.javascript import run_errors, syntax_errors
from escola_tui.runner.feedback.causes.javascript import wrong_expressions, wrong_flow, endless_loops
from escola_tui.runner.feedback.causes.javascript.evidence import JAVASCRIPT, JavaScriptEvidence


def causes_in_javascript(kind: str, failure: Failure) -> Iterator[NamedCause]:
    return JAVASCRIPT.causes(kind, JavaScriptEvidence(failure))
