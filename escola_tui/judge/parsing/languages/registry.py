"""The `Syntax` of each language."""

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing.languages.base import Syntax
from escola_tui.judge.parsing.languages.javascript import JavaScriptSyntax
from escola_tui.judge.parsing.languages.python import PythonSyntax

SYNTAXES: dict[Language, Syntax] = {"python": PythonSyntax(), "javascript": JavaScriptSyntax()}
