"""Causes of Python code that cannot start: syntax and indentation."""

import keyword
import re

from escola_tui.runner.feedback.causes import punctuation
from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.punctuation import NAME, TEXT
from escola_tui.runner.feedback.causes.python.evidence import PYTHON, PythonEvidence
from escola_tui.runner.feedback.causes.spelling import misspelling, table

SYNTAX = "SyntaxError"
INDENTATION = "IndentationError"
_BLOCKS = "if elif else for while def class try except finally with"
_OPENS_BLOCK = rf"({_BLOCKS.replace(' ', '|')})\b"
_CONDITION = r"^(?:if|elif|while)\b"
_STATEMENTS = f"{_BLOCKS} return import from break continue global raise assert del".split()
_PORTUGUESE = table(
    "se=if senao|senão=else senao~se|senão~se=elif enquanto=while para=for funcao|função|defina=def "
    "retorne|retorna|retornar=return importe|importar=import classe=class escreva|escreval|imprima=print(…)"
)
_FOREIGN = table(
    "function|func|fun|fn|void|define=def catch=except throw=raise foreach=for switch=match include=import"
)
_OPERATORS = {"===": "==", "!==": "!=", "<>": "!=", "=/=": "!=", "=!": "!=", "=>": ">=", "=<": "<=", "&&": "and"}
_OPERATORS |= {"||": "or", "> =": ">=", "< =": "<=", "= =": "==", "! =": "!=", "+ =": "+=", "- =": "-=", "* *": "**"}
_WORD_OPERATORS = table("e=and ou=or mod=% div=// em|of=in equals=== nao|não=not")

PYTHON.on_line(SYNTAX, r"^(?P<name>>>>|\$ |In \[\d+\]:)", "causes.pasted_prompt")
PYTHON.on_line(SYNTAX, r"^(?P<name>```)", "causes.pasted_fence")
PYTHON.on_line(SYNTAX, r"^(?P<name>pip3? install|python3? \w+\.py)", "causes.terminal_command")
PYTHON.on_line(SYNTAX, rf"^(?P<name>\d+)[.:]? +{NAME} *[(=]", "causes.pasted_line_number")
PYTHON.on_line(SYNTAX, r"^(?P<name>//|/\*|<!--|-- )", "causes.comment_sign", right="#")
PYTHON.on_line(SYNTAX, r"`.*`", "causes.py_backticks")


@PYTHON.of(SYNTAX)
def comment_after_code(seen: PythonEvidence) -> NamedCause | None:
    code, sign, comment = seen.bare.partition("//")
    if sign and re.search(r"^ *[^\W\d]+ +[^\W\d]+", comment) and seen.is_mended_by(seen.source[: len(code)]):
        return NamedCause("causes.comment_sign", name=sign, right="#")
    return None


@PYTHON.of(SYNTAX)
def unfinished_text(seen: PythonEvidence) -> NamedCause | None:
    if seen.said("unterminated triple"):
        return NamedCause("causes.open_triple_quotes")
    return punctuation.broken_quotes(seen) if seen.line else None


PYTHON.on_message(SYNTAX, "unicodeescape", "causes.backslash_in_path")
PYTHON.on_line(SYNTAX, r"\\n", "causes.line_break_outside_text")
PYTHON.on_line(SYNTAX, r"^print +[^\s(=]|^print[\"']", "errors.py_print_parentheses")
PYTHON.on_line(SYNTAX, r"^(else\s+if|elseif|elsif)\b", "errors.py_else_if")
PYTHON.on_line(SYNTAX, r"^else\b\s*[^:\s{].*:$|^else\b[^:]*[<>=]", "errors.py_else_condition")
PYTHON.on_line(SYNTAX, r"^elif\s*:", "causes.py_elif_without_condition")
PYTHON.on_line(SYNTAX, r"^for\s*\(?.*;.*;", "causes.py_three_part_for")
PYTHON.on_words(SYNTAX, r"(?i)^WORD\b(?!\s*[=.])(?=\s*\S)", "causes.portugol", _PORTUGUESE)
PYTHON.on_words(SYNTAX, r"^WORD\b(?=\s+\w|\s*:$|\s*\(.*[:{]$)", "causes.foreign", _FOREIGN)
PYTHON.on_line(
    SYNTAX,
    rf"^(?P<name>let|var|const|int|float|double|str|[Ss]tring|bool|inteiro|real) +(?P<other>{NAME}) *(=|;?$)",
    "causes.py_declaration",
)
PYTHON.on_line(SYNTAX, rf"\bnew (?P<name>{NAME})\(", "causes.py_new")
PYTHON.on_line(SYNTAX, r"^do\s*[:{]", "causes.py_do_while")
PYTHON.on_line(SYNTAX, rf"^{_OPENS_BLOCK}.*\b(?P<name>then|do|entao|então|faca|faça):?$", "causes.py_then")
PYTHON.on_line(SYNTAX, rf"^(\}} *)?{_OPENS_BLOCK}.*\{{$", "causes.py_braces")
PYTHON.on_line(SYNTAX, rf"(?P<name>{NAME})(?P<sign>\+\+|--)\s*;?$", "causes.py_increment")
PYTHON.on_line(SYNTAX, r"\w\) *=> |= *\(\) *=>", "causes.foreign", name="=>", right="def")
PYTHON.on_words(SYNTAX, r"(?<![=!<>])WORD(?![=>])", "causes.operator", _OPERATORS)
PYTHON.on_line(SYNTAX, r"(?:[ (]|^)!\s*[\w(]", "causes.operator", name="!", right="not")
PYTHON.on_line(SYNTAX, r"\s\?\s.+:", "causes.py_question_mark")
PYTHON.on_line(SYNTAX, rf"^{NAME} *:= ", "causes.operator", name=":=", right="=")


@PYTHON.of(SYNTAX)
def keyword_as_name(seen: PythonEvidence) -> NamedCause | None:
    found = re.match(r"(?:def +|for +)?(\w+) *(?:=(?!=)|\(.*:$| in )", seen.bare)
    if found and keyword.iskeyword(found[1]) and seen.is_mended_by(re.sub(rf"\b{found[1]}\b", "x", seen.source)):
        return NamedCause("causes.keyword_as_name", name=found[1])
    return None


@PYTHON.of(SYNTAX)
def wrong_keyword(seen: PythonEvidence) -> NamedCause | None:
    """A word that is nearly a keyword, where the keyword makes the line parse."""
    for word in re.finditer(NAME, seen.bare):
        if keyword.iskeyword(word[0]):
            continue
        if word.start() == 0:
            causes = [misspelling(word[0], [it], shortest=2) for it in _STATEMENTS]
        elif word[0] in _WORD_OPERATORS and not re.search(r"\((?!.*[<>=\d])", seen.bare):
            causes = [NamedCause("causes.operator", name=word[0], right=_WORD_OPERATORS[word[0]])]
        else:
            causes = [misspelling(word[0], ["and", "or", "not", "in", "is", "import", "else"])]
        for cause in filter(None, causes):
            if seen.is_mended_by(f"{seen.source[: word.start()]}{cause.values['right']}{seen.source[word.end() :]}"):
                return cause
    return None


@PYTHON.of(SYNTAX)
def assignment_in_condition(seen: PythonEvidence) -> NamedCause | None:
    signs = re.finditer(r"(?<![=!<>+*/-])=(?!=)", seen.bare)
    if not re.match(rf"{_CONDITION}|return |assert |print\(", seen.bare):
        return None
    text = seen.source
    for sign in reversed(list(signs)):
        text = f"{text[: sign.start()]}={text[sign.start() :]}"
    if text == seen.source or not (seen.is_mended_by(text) or seen.is_mended_by(f"{text}:")):
        return None
    return NamedCause("causes.py_return_assignment" if seen.bare.startswith("return") else "errors.py_equals")


PYTHON.on_line(SYNTAX, r"\b(?P<name>and|or) +(?P<sign>[<>]=?|[=!]=)", "causes.half_comparison")
PYTHON.on_line(SYNTAX, rf"^def +(?P<name>{NAME}) *:?$", "causes.py_def_parentheses")
PYTHON.on_line(SYNTAX, rf"^def +(?P<name>{NAME}(?:[ -]{NAME})+) *\(", "causes.space_in_function_name")
PYTHON.on_line(SYNTAX, rf"^def +\w+\((?:.*, *)?(?P<name>\d+|{TEXT}) *[,)]", "causes.value_as_parameter")
PYTHON.on_message(SYNTAX, r"non-default argument|parameter without a default", "causes.py_default_order")
PYTHON.on_message(SYNTAX, r"positional argument follows keyword", "causes.py_keyword_order")
PYTHON.on_message(SYNTAX, r"duplicate argument '(?P<name>\w+)'", "causes.parameter_twice")
PYTHON.on_message(SYNTAX, r"name '(?P<name>\w+)' is .* global declaration", "causes.py_global_late")
PYTHON.on_message(SYNTAX, r"expected 'except' or 'finally'", "causes.py_try_alone")
PYTHON.on_line(SYNTAX, r"^import +(?P<name>\w+) +from +(?P<other>\w+)", "causes.py_import_order")
PYTHON.on_line(SYNTAX, r"^for +\w+ *= *\w|^for +\w+ +(from|de) |^for .* in \w+ *(to |\.\.)", "causes.py_three_part_for")
PYTHON.on_line(SYNTAX, r"^for\b(?!.*\bin\b)", "causes.py_for_without_in")
PYTHON.on_line(SYNTAX, r"\b(?P<name>range|len|input|int|str) +[\w\"']", "causes.call_parentheses")
PYTHON.on_line(SYNTAX, rf"^(?P<name>\d+{NAME}) *=(?!=)", "causes.name_starts_with_digit")
PYTHON.on_line(SYNTAX, rf"^(?P<name>{NAME}(?:-{NAME})+) *=(?!=)", "causes.hyphen_in_name")
PYTHON.on_line(SYNTAX, r"R?\$ *\d|\d%\s*(?:\)|$)", "causes.unit_in_number")
PYTHON.on_line(SYNTAX, r"^\w*(?P<name>[$@?!%])\w* *=(?!=)", "causes.sign_in_name")
PYTHON.on_line(SYNTAX, r"[\w)] +[xX] +[\d(]|\d +[xX] +\w|(?<!\w)[1-9]\d*[xX]\d", "errors.times_x")
PYTHON.on_line(SYNTAX, r"(?<![\w.])(?P<name>0\d+)", "causes.leading_zero")
PYTHON.on_line(SYNTAX, r"(?<![\w.])(?P<name>[\d.]*\d)(?P<other>(?!e\d)[^\W\d_]\w*)", "causes.implied_times")
PYTHON.on_line(SYNTAX, r"(?P<name>\d+\.\d{3}[.,]\d+)", "causes.thousands_separator")


@PYTHON.of(SYNTAX)
def space_in_name(seen: PythonEvidence) -> NamedCause | None:
    found = re.match(rf"({NAME}(?: +\w+)+) *[-+]?=(?!=)", seen.bare)
    if found and not keyword.iskeyword(found[1].split()[0]):
        return NamedCause("causes.space_in_name", name=found[1], right="_".join(found[1].split()))
    return None


@PYTHON.of(SYNTAX)
def f_string_braces(seen: PythonEvidence) -> NamedCause | None:
    found = re.search(r"""\bf(["']).*\{[^}]*\[\1""", seen.source)
    if found:
        return NamedCause("causes.py_f_string_quotes")
    if re.search(r"""\bf ["']""", seen.bare):
        return NamedCause("causes.py_f_apart")
    is_f_string = seen.said("f-string") or re.search(r"""\bf["']""", seen.bare)
    is_broken = seen.source.count("{") != seen.source.count("}") or "{}" in seen.source
    return NamedCause("errors.py_f_string") if is_f_string and is_broken else None


PYTHON.of(SYNTAX)(punctuation.unpaired_bracket)


@PYTHON.of(SYNTAX)
def block_opening(seen: PythonEvidence) -> NamedCause | None:
    if found := re.match(_OPENS_BLOCK, seen.bare):
        if seen.bare.endswith(";") and seen.is_mended_by(f"{seen.source[: len(seen.bare) - 1]}:"):
            return NamedCause("causes.py_semicolon_for_colon", name=found[1])
        if seen.is_mended_by(f"{seen.source[: len(seen.bare)]}:"):
            return NamedCause("causes.py_colon", name=found[1])
    elif seen.bare.endswith(":"):
        if re.fullmatch(rf"(?!print){NAME}\([\w, ]*\):", seen.bare) and seen.is_mended_by(f"def {seen.source}"):
            return NamedCause("causes.function_without_keyword", name=seen.bare.partition("(")[0], right="def")
        if seen.is_mended_by(seen.source[: len(seen.bare) - 1]):
            return NamedCause("causes.py_stray_colon")
    return None


@PYTHON.of(SYNTAX)
def else_without_if(seen: PythonEvidence) -> NamedCause | None:
    found = re.match(r"(else|elif)\b.*:", seen.bare)
    if not found:
        return None
    above = seen.line_above(seen.line)
    while above and seen.indent(above) > seen.indent(seen.line):
        above = seen.line_above(above)
    before = seen.masked_lines[above - 1].strip() if above else ""
    if not above or seen.indent(above) < seen.indent(seen.line):
        return NamedCause("causes.py_else_misaligned", name=found[1])
    if before.startswith("else"):
        return NamedCause("causes.after_else", name=found[1], line=above)
    return None if re.match(r"(el)?if\b", before) else NamedCause("causes.py_else_cut_off", name=found[1], line=above)


@PYTHON.of(SYNTAX)
def assignment_backwards(seen: PythonEvidence) -> NamedCause | None:
    found = re.match(r"([^=]+?) *=(?!=)", seen.bare)
    if not found or not seen.said("cannot assign to") or found[1].isidentifier():
        return None
    left = seen.source[: found.end(1)]
    if re.fullmatch(rf"(?!int|float|str|input|print|len){NAME}\(\S+\)", left):
        return NamedCause("causes.assignment_to_call", name=left)
    return NamedCause("causes.assignment_backwards", name=left)


PYTHON.on_line(SYNTAX, r"(?P<name>[-+*/=<>]|\band|\bor) *[):]?$", "causes.operator_without_value")
PYTHON.on_line(SYNTAX, r"\([^()]*;[^()]*\)|\[[^\]]*;", "causes.semicolon_for_comma")
PYTHON.on_line(SYNTAX, rf"\{{ *(?:{TEXT}|\w+) *=(?!=)|^{TEXT} *=(?!=)", "causes.equals_for_colon")
PYTHON.on_line(SYNTAX, rf"= *\[ *{TEXT} *:", "causes.py_dict_in_square_brackets")
PYTHON.on_line(SYNTAX, r", *,", "causes.double_comma")
PYTHON.on_line(SYNTAX, rf"\)(?P<name>{NAME})\(", "causes.missing_dot")
PYTHON.of(SYNTAX)(punctuation.quotes_inside_quotes)
PYTHON.of(SYNTAX)(punctuation.sentence_without_quotes)


@PYTHON.of(SYNTAX)
def two_statements_on_a_line(seen: PythonEvidence) -> NamedCause | None:
    for gap in re.finditer(rf" +(?=print\(|{NAME} *=[^=])", seen.bare):
        if seen.is_mended_by(f"{seen.source[: gap.start()]};{seen.source[gap.start() :]}"):
            return NamedCause("causes.py_two_statements", name=seen.source[gap.end() :])
    return None


@PYTHON.of(SYNTAX)
def equals_missing(seen: PythonEvidence) -> NamedCause | None:
    found = re.match(rf"({NAME}) +(?:[\d.]+$|{TEXT}$|input\(|int\(|float\()", seen.bare)
    return NamedCause("causes.equals_missing", name=found[1]) if found and not keyword.iskeyword(found[1]) else None


@PYTHON.of(SYNTAX)
def words_without_comment_sign(seen: PythonEvidence) -> NamedCause | None:
    if re.fullmatch(r"[^\W\d]+(,? \w+){2,}[.!:]?", seen.bare) and not keyword.iskeyword(seen.bare.split()[0]):
        return NamedCause("causes.note_without_sign", right="#")
    return None


PYTHON.of(SYNTAX)(punctuation.nothing_between)
PYTHON.of(SYNTAX)(punctuation.comma_missing_between_lines)


@PYTHON.of(INDENTATION)
def block_not_indented(seen: PythonEvidence) -> NamedCause | None:
    opening = seen.said(r"expected an indented block.* line (\d+)")
    if not opening or not 0 < int(opening) <= len(seen.lines):
        return None
    word = re.sub(r"\W.*", "", seen.lines[int(opening) - 1].strip())
    if int(opening) >= seen.line or not seen.bare or re.match(r"(else|elif|except)\b", seen.bare):
        return NamedCause("causes.py_empty_block", name=word, line=opening)
    return NamedCause("causes.py_not_indented", name=word, line=seen.line, other=opening)


@PYTHON.of(INDENTATION)
def stray_indentation(seen: PythonEvidence) -> NamedCause | None:
    if seen.said("unexpected unindent"):
        return NamedCause("causes.py_try_alone")
    if seen.said("unindent does not match") and (found := re.match(r"(else|elif)\b", seen.bare)):
        return NamedCause("causes.py_else_misaligned", name=found[1])
    return None
