"""Causes of JavaScript code that cannot start."""

import re

from escola_tui.runner.feedback.causes import punctuation
from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.javascript.evidence import JAVASCRIPT, JavaScriptEvidence
from escola_tui.runner.feedback.causes.punctuation import NAME, TEXT
from escola_tui.runner.feedback.causes.spelling import misspelling, table, words

SYNTAX = "SyntaxError"
_DECLARE = r"\b(?:let|const|var) +"
_BEFORE_NAME = words("function return const let var class throw new case else typeof async await import")
_BEFORE_CONDITION = ["if", "while", "for", "switch", "catch", "function"]
_RESERVED = (
    "class|new|for|if|else|case|default|delete|function|return|switch|in|do|this|while|try|catch|const|var|break"
)
_FOREIGN = table("def|func|fn|fun=function elif|elseif|elsif=else~if except=catch raise=throw lambda==> foreach=for")
_PORTUGUESE = table("se=if senao|senão=else enquanto=while para=for funcao|função=function retorne|retorna=return")
_OPERATORS = table("and|e=&& or|ou=|| mod=% is====")
_SIGNS = {"=<": "<=", "<>": "!==", "> =": ">=", "< =": "<=", "= =": "===", "! =": "!==", "====": "===", "= >": "=>"}
_SIGNS |= {"->": "=>", ":=": "=", "+ =": "+="}

JAVASCRIPT.on_line(SYNTAX, r"^(?P<name>>+ |\$ )", "causes.pasted_prompt")
JAVASCRIPT.on_line(SYNTAX, r"^(?P<name></?script>)", "causes.pasted_fence")
JAVASCRIPT.on_line(SYNTAX, r"^(?P<name>npm i|node \w+\.js)", "causes.terminal_command")
JAVASCRIPT.on_line(SYNTAX, r"(?:^|[;)\d] +)(?P<name>#)(?: |\w+ \w)", "causes.comment_sign", right="//")


@JAVASCRIPT.of(SYNTAX)
def unfinished_text(seen: JavaScriptEvidence) -> NamedCause | None:
    if seen.masked.count("`") % 2 and not re.search("[\"']", seen.masked.rpartition("`")[2].partition("\n")[0]):
        return NamedCause("causes.js_open_template", seen.line_at(seen.masked.rindex("`")))
    if re.search(r"\$\{[^}]*`", seen.source):
        return NamedCause("causes.js_open_hole")
    if "/*" in seen.masked:
        return NamedCause("causes.js_open_comment", seen.line_at(seen.masked.index("/*")))
    return punctuation.broken_quotes(seen) if seen.line else None


JAVASCRIPT.on_line(SYNTAX, r"(?<!\w)f[\"']", "causes.js_f_string")
JAVASCRIPT.on_words(SYNTAX, r"(?:^|\} *|= *)WORD\b(?! *[=.])", "causes.foreign", _FOREIGN)
JAVASCRIPT.on_words(SYNTAX, r"(?:^|\} *)WORD\b(?! *[=.])", "causes.portugol", _PORTUGUESE)
JAVASCRIPT.on_line(SYNTAX, r"^for\b.*\bin +range\b|^for +\w+ +in\b", "causes.js_python_for")
JAVASCRIPT.on_line(
    SYNTAX,
    r"^(?:for *\( *)?(?P<name>int|float|double|[Ss]tring|bool|boolean|char) +\w+ *[=;]",
    "causes.js_typed_declaration",
)
JAVASCRIPT.on_line(
    SYNTAX, r"function \w+\((?P<name>int|float|double|[Ss]tring|let|const|var) \w", "causes.js_typed_parameter"
)


@JAVASCRIPT.of(SYNTAX)
def wrong_keyword(seen: JavaScriptEvidence) -> NamedCause | None:
    if (
        (found := re.match(rf"(?:\}} *)?(?:else +)?({NAME}) *\(.*\) *\{{", seen.bare))
        and found[1] not in (*_BEFORE_CONDITION, "else", "constructor")
        and "class " not in seen.masked
    ):
        unnamed = NamedCause("causes.function_without_keyword", name=found[1], right="function")
        is_header = re.match(rf"{NAME} *\([\w, ]*\)", seen.bare) and not seen.indent(seen.line)
        return misspelling(found[1], _BEFORE_CONDITION, shortest=2) or (unnamed if is_header else None)
    if (found := re.match(rf"(?:\}} *)?({NAME}) *\{{", seen.bare)) and found[1] not in ("else", "try", "do"):
        return misspelling(found[1], ["else", "try", "finally", "do"], shortest=3)
    found = re.search(rf"(?:^|^\}} *|= *|for *\( *)({NAME}) +[\w\"'`]", seen.bare)
    return misspelling(found[1], _BEFORE_NAME, shortest=3) if found and found[1] not in _BEFORE_NAME else None


JAVASCRIPT.on_line(SYNTAX, r"(?:^|else +)(?P<name>if|while|for|switch) +[^\s(]", "causes.js_condition_parentheses")
JAVASCRIPT.on_line(SYNTAX, r"\b(?P<name>if|while) *\([^()]*\) *(&&|\|\||[<>]|[=!]=)", "causes.js_condition_parentheses")
JAVASCRIPT.on_line(SYNTAX, r"^(\} *)?(?P<name>if|else|while|for|function)\b.*:$", "causes.js_colon_for_braces")
JAVASCRIPT.on_line(SYNTAX, r"\belse *\(.*\) *\{?$", "causes.js_else_condition")
JAVASCRIPT.on_line(SYNTAX, r"\belse if *\{", "causes.js_else_if_without_condition")
JAVASCRIPT.on_line(SYNTAX, r"^for *\((?!.*\b(of|in)\b)[^;]*(;[^;]*)?\) *\{?$", "causes.js_for_semicolons")
JAVASCRIPT.on_words(
    SYNTAX,
    r"[\w)\]\"'] +WORD +(?=[\w(!\"'].*[<>=]|\w+\)|\w+;)(?<![(,] e )",
    "causes.operator",
    {it: right for it, right in _OPERATORS.items() if len(it) > 1},
)
JAVASCRIPT.on_line(SYNTAX, r"[<>=] *\w+ +e +\w+ *[<>=]", "causes.operator", name="e", right="&&")
JAVASCRIPT.on_line(SYNTAX, r"[ (]not +[\w(]", "causes.operator", name="not", right="!")
JAVASCRIPT.on_words(SYNTAX, r"(?<![=!<>])WORD(?![=>])", "causes.operator", _SIGNS)
JAVASCRIPT.on_line(SYNTAX, r"\b(if|while) *\(.*[\w)] *=> *\w", "causes.operator", name="=>", right=">=")
JAVASCRIPT.on_line(SYNTAX, r"(?P<name>&&|\|\|) *(?P<sign>[<>]=?|[=!]==?)", "causes.half_comparison")
JAVASCRIPT.on_line(SYNTAX, rf"{_DECLARE}(?P<name>{_RESERVED}) *[=;]", "causes.keyword_as_name")
JAVASCRIPT.on_line(SYNTAX, rf"{_DECLARE}(?P<name>\d\w*) *=", "causes.name_starts_with_digit")
JAVASCRIPT.on_line(SYNTAX, rf"(?:{_DECLARE}|function )(?P<name>\w+(?:-\w+)+)", "causes.hyphen_in_name")
JAVASCRIPT.on_line(SYNTAX, rf"^{_DECLARE}(?P<name>\w+) *==", "causes.js_declared_with_comparison")
JAVASCRIPT.on_line(SYNTAX, rf"^{_DECLARE}(?P<name>\w+ *[-+*]=|\w+\.\w+|\w+\[)", "causes.js_declares_a_change")
JAVASCRIPT.on_line(SYNTAX, rf"^{_DECLARE}(?P<name>\w+) +(?:\d|{TEXT})", "causes.equals_missing")
JAVASCRIPT.on_line(SYNTAX, rf"^function +(?P<name>{NAME}) *\{{", "causes.js_function_parentheses")
JAVASCRIPT.on_line(SYNTAX, rf"^function +(?P<name>{NAME}(?: {NAME})+) *\(", "causes.space_in_function_name")
JAVASCRIPT.on_line(SYNTAX, rf"^function +\w+\((?:.*, *)?(?P<name>\d+|{TEXT}) *[,)]", "causes.value_as_parameter")
JAVASCRIPT.on_line(SYNTAX, r"^function *\(", "causes.js_function_without_name")
JAVASCRIPT.on_line(SYNTAX, r"= *\([\w, ]*\) *\{", "causes.js_arrow_missing")
JAVASCRIPT.on_line(SYNTAX, r"=> *return\b", "causes.js_arrow_return")
JAVASCRIPT.on_line(SYNTAX, r"^case\b[^:]*$", "causes.js_case_colon")
JAVASCRIPT.on_line(SYNTAX, r"^(?P<name>console\.log) +[\w\"'`]", "causes.call_parentheses")
JAVASCRIPT.on_line(SYNTAX, r"^print +[\"']", "causes.foreign", name="print", right="console.log(…)")
JAVASCRIPT.on_line(SYNTAX, r"R?\$ \d|R\$\d|\d%\s*[);]", "causes.unit_in_number")
JAVASCRIPT.on_line(SYNTAX, r"[\w)] +[xX] +[\d(]|\d +[xX] +\w", "errors.times_x")
JAVASCRIPT.on_line(SYNTAX, r"(?<![\w.])(?P<name>[\d.]*\d)(?P<other>(?!e\d|n\b)[^\W\d_]\w*)", "causes.implied_times")
JAVASCRIPT.on_line(SYNTAX, r"\[\w*:-?\w*\]", "causes.js_slice")
JAVASCRIPT.on_line(SYNTAX, r"\w\.(?P<name>\d+)\b(?<!\d\.\d)(?<!\d\.\d\d)", "causes.js_dot_position")


@JAVASCRIPT.of(SYNTAX)
def bad_declaration(seen: JavaScriptEvidence) -> NamedCause | None:
    if found := re.match(rf"{_DECLARE}({NAME}(?: +\w+)+) *=", seen.bare):
        first, *rest = found[1].split()
        return NamedCause("causes.space_in_name", name=found[1], right=first + "".join(it.capitalize() for it in rest))
    if found := re.match(rf"{_DECLARE}\w+ *=[^\[(]*?(\d+,\d+)", seen.bare):
        return NamedCause("causes.decimal_comma", seen.line, name=found[1], right=found[1].replace(",", "."))
    name = seen.said(r"Identifier '(\w+)' has already")
    if name and re.search(rf"function *\w*\([^)]*\b{name}\b", seen.masked) and seen.indent(seen.line):
        return NamedCause("causes.js_parameter_redeclared", name=name)
    return None


@JAVASCRIPT.of(SYNTAX)
def comment_for_division(seen: JavaScriptEvidence) -> NamedCause | None:
    for line in (seen.line, seen.line_above(seen.line)):
        if (
            line
            and re.search(r"[\w)] *// *\w+\)+;?$", seen.lines[line - 1])
            and "//" not in seen.masked_lines[line - 1]
        ):
            return NamedCause("causes.js_floor_division", line)
    return None


JAVASCRIPT.of(SYNTAX)(punctuation.unpaired_bracket)


@JAVASCRIPT.of(SYNTAX)
def else_without_if(seen: JavaScriptEvidence) -> NamedCause | None:
    if not seen.said("token 'else'"):
        return None
    before = "\n".join(seen.masked_lines[: seen.line])
    if found := re.search(r"\bif *\(.*\) *; *\{?$|\}; *\n? *else", before, re.M):
        return NamedCause("causes.js_semicolon_before_else", seen.line_at(found.start()))
    earlier = re.findall(r"\belse *\{|\bif\b", before.rpartition("else")[0])
    if earlier and earlier[-1] != "if":
        return NamedCause(
            "causes.after_else", name="else", line=seen.line_at(before.rpartition("else")[0].rindex("else"))
        )
    return NamedCause("causes.js_else_cut_off")


@JAVASCRIPT.of(SYNTAX, "ReferenceError")
def bad_left_side(seen: JavaScriptEvidence) -> NamedCause | None:
    found = re.match(r"([^=]+?) *=(?!=)", seen.bare)
    if (
        found
        and seen.said("Invalid left-hand side in assignment")
        and not re.search(r"\b(if|while|return|log)\b", seen.bare)
    ):
        key = "causes.assignment_to_call" if re.fullmatch(r"\w+\(.+\)", found[1]) else "causes.assignment_backwards"
        return NamedCause(key, name=seen.source[: found.end(1)])
    return NamedCause("errors.js_left_side") if seen.said("Invalid left-hand side in assignment") else None


@JAVASCRIPT.of(SYNTAX)
def wrong_sign_in_object(seen: JavaScriptEvidence) -> NamedCause | None:
    before = "\n".join(seen.masked_lines[: seen.line])
    if seen.said("Invalid shorthand property"):
        return NamedCause("causes.equals_for_colon")
    if seen.said("token ';'") and re.search(r"= *\{[^{}]*:[^{}]*;|\[[^\]]*;", before):
        return NamedCause("causes.semicolon_for_comma")
    if (
        re.search(r"\bclass\b", before)
        and (found := re.match(r"(function|let|const|var) ", seen.bare))
        and before.count("{") - seen.bare.count("{") - before.count("}") + seen.bare.count("}") == 1
    ):
        return NamedCause("causes.js_keyword_in_class", name=found[1])
    return None


JAVASCRIPT.on_message(SYNTAX, "Missing catch or finally", "causes.js_try_alone")
JAVASCRIPT.on_line(SYNTAX, r"^(?!for).*\([^(){}]*;[^(){}]*\)", "causes.semicolon_for_comma")
JAVASCRIPT.on_line(SYNTAX, r"[^-+*/=<>] *(?P<name>[-+*/=<>]|&&|\|\|) *[);]", "causes.operator_without_value")
JAVASCRIPT.on_line(SYNTAX, r"^(?!.*(\?\.|\?\?))[^:]* \? [^:]*[;)]$", "causes.js_question_without_colon")
JAVASCRIPT.on_line(SYNTAX, r", *,", "causes.double_comma")
JAVASCRIPT.on_line(SYNTAX, r"^console +log\b", "causes.missing_dot", name="log")
JAVASCRIPT.of(SYNTAX)(punctuation.quotes_inside_quotes)
JAVASCRIPT.of(SYNTAX)(punctuation.sentence_without_quotes)
JAVASCRIPT.on_line(
    SYNTAX, r"^(?!let|const|var|return)[^\W\d]+(,? \w+){2,}[.!]?$", "causes.note_without_sign", right="//"
)
JAVASCRIPT.of(SYNTAX)(punctuation.comma_missing_between_lines)
JAVASCRIPT.of(SYNTAX)(punctuation.nothing_between)
