"""JavaScript, as the Judge reads and writes it."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from escola_tui.judge.parsing.languages.base import CLOSER, DEFINITION, STRING, Syntax, parse, uses_undeclared
from escola_tui.runner.syntax_tree import text

_TYPES = re.compile(r"(?<=[\w)]): ?(?:number|string|boolean|any|void|Record<[^>]*>|Array<\w+>)(?:\[\])*(?= ?[,)={])")


class JavaScriptSyntax(Syntax):
    """JavaScript's `Syntax`."""

    fence_tags = ("javascript", "js")
    marks = re.compile(
        r"(?m)\b(?:function|const|let|var|null|undefined|true|false|this|typeof|new)\b|=>|[=!]==|&&|\|\||\+\+|;$"
        r"|\) ?\{|\b(?:console|Math|process)\.|\.(?:length|push)\b|\$\{"
        r"|\.(?:to\w+Case|trim|map|filter|reduce|includes|slice|toFixed|indexOf|at)\("
    )
    strings_and_comments = re.compile(rf"{STRING}|`[^`]*`|(?P<comment>//.*|/\*[\s\S]*?\*/)")
    header = re.compile(r"\s*(?:\} ?)?(?:(?:(?:else )?if|for|while|function ?\w*) ?\(.*\)|else)")
    nested_target = re.compile(r" +\w+ ?")
    keywords = frozenset(
        {"break", "const", "continue", "else", "false", "for", "function", "if", "in", "let", "new", "null", "of"}
        | {"return", "true", "var", "while", "switch", "case", "class", "this", "typeof", "throw", "try", "catch"}
    )
    built_in = frozenset(
        {"Array", "BigInt", "Boolean", "Date", "Error", "Infinity", "JSON", "Map", "Math", "NaN", "Number", "Object"}
        | {"Promise", "RangeError", "RegExp", "Set", "String", "TypeError", "arguments", "console", "isNaN", "module"}
        | {"isFinite", "parseFloat", "parseInt", "process", "require", "setTimeout", "structuredClone", "undefined"}
    )
    safe_modules = frozenset({"assert", "fs", "path", "process", "readline", "util"})
    unsafe_names = frozenset(
        {"Function", "WebSocket", "XMLHttpRequest", "eval", "fetch", "global", "globalThis", "setInterval"}
    )
    module_loader = "require"
    imports_many_at_once = False
    takes_any_arguments = True
    argv_start = ("node", "main")
    nothing = ";"
    declaration = "let "
    if_header = "if ({}) {{"
    conditional_loop = re.compile(r"while|for(?! ?\((?:const|let|var) \w+ (?:of|in) |Each)")
    counted_condition = "(turn__() && ({}))"

    def is_valid(self, code: str) -> bool:
        return not parse(code, "javascript").has_error

    def opener(self, header: str) -> str:
        is_whole = self.is_valid(header) and not header.strip().startswith(("else", "function"))
        return "" if is_whole else " {"

    def finished(self, code: str) -> str:
        still_open, strays = self.brackets(code)
        code = "".join(character for index, character in enumerate(code) if index not in strays)
        closing = "".join(CLOSER[bracket] for bracket in reversed(still_open))
        return f"{code}\n{closing}" if closing else code

    def placements(self, code: str, fragment: str, is_last: bool) -> Iterator[tuple[int, str]]:
        if not code:
            yield 0, fragment
            return
        if re.match(r"\s*[\[(]", fragment) and re.search(r"[\w)\]\"']$", code):
            code += ";"
        still_open = self.brackets(code)[0]
        closes = len(self.brackets(fragment)[1])
        options = [0] if code.endswith(("{", "(", ",")) else list(range(max(len(still_open) - closes, 0) + 1))
        if is_last and not closes and re.match(r"\s*(?:return|console)\b", fragment) and len(options) > 1:
            outermost = options.pop(-2 if DEFINITION.match(code) else -1)
            options.insert(0, outermost)
        for rank, count in enumerate(options):
            closing = "".join(CLOSER[bracket] for bracket in still_open[::-1][:count])
            if count == 0 or not closing.endswith("}") or still_open[-count - 1 : -count] != ["("]:
                yield rank, f"{code}\n{closing}\n{fragment}" if closing else f"{code}\n{fragment}"

    def mended(self, code: str) -> Iterator[str]:
        lines = code.split("\n")
        yield _TYPES.sub("", code)
        yield self.finished("\n".join(self.opened(line) for line in lines))
        yield re.sub(r"(?m)^(\s*(?:if|while|for)) ([^(].*?) ?\{$", r"\1 (\2) {", code).replace("elif", "else if")
        yield from ("\n".join([*lines[:at], "}", *lines[at:]]) for at in range(2, min(len(lines), 20)))

    def function(self, name: str, parameters: Sequence[str], body: str) -> str:
        body = re.sub(r"(?m)^export (?:default )?|^import .*", "", body)
        return f"function {name}({', '.join(parameters)}) {{\n{body}\n}}"

    def method(self, owner: str, name: str, definition: Node) -> str:
        if "static" in text(definition)[:20]:
            return f"{owner}.{name}"
        return f"(..._all) => new {owner}().{name}(..._all)"

    def alias(self, name: str, target: str) -> str:
        return f"var {name} = {target};"

    def implied_imports(self, code: str) -> str:
        return "const fs = require('fs');\n" if uses_undeclared("fs", code) else ""

    def arguments_from(self, table: str) -> str:
        typed = "require('fs').readFileSync(0, 'utf8').split(/\\s+/).filter(Boolean)"
        return f"const given__ = JSON.parse({table})[[...process.argv.slice(2), ...{typed}].join(' ')];"

    def shown_result(self, function: str) -> str:
        return f"const result__ = {function}(...given__);\nif (result__ !== undefined) console.log(result__);"

    def turn_counter(self, turns: int) -> str:
        return f"let turns__ = {turns};\nfunction turn__() {{ if (turns__-- < 0) throw new Error(); return true; }}\n"
