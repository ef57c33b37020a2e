"""All the rules for Python. Importing a module registers its rules, and they are tried in that order."""

# ruff: noqa: F401, I001

from collections.abc import Iterator

from escola_tui.runner.feedback.causes.evidence import Failure, NamedCause
from escola_tui.runner.feedback.causes.python import name_errors, syntax_errors, type_errors, value_errors
from escola_tui.runner.feedback.causes.python import wrong_expressions, wrong_flow, endless_loops
from escola_tui.runner.feedback.causes.python.evidence import PYTHON, PythonEvidence


def causes_in_python(kind: str, failure: Failure) -> Iterator[NamedCause]:
    return PYTHON.causes(kind, PythonEvidence(failure))
