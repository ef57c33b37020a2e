"""What is said of an error whose cause is not known, going by its message and its line."""

import re

from escola_tui.curriculum.task import Language
from escola_tui.runner.outcome import Raised

# `7 x 24`, outside any text or comment.
_TIMES_X = r"[^\"'`#]*\d +[xX] +\d"
# `(Hello, world!)`: a sentence with no quotes. Words alone could as well be variables that lack a comma.
_BARE_TEXT = r"\([^\W\d][\w ,]*[!?.]+\)"

# Tried in order on "Name: message", a line break, and the student's line. Named groups fill in the sentence.
_PYTHON = (
    (r"SyntaxError: (unterminated|unexpected EOF while scanning)", "errors.open_string"),
    (r"SyntaxError: invalid character '(?P<name>.)'", "errors.strange_character"),
    (r"SyntaxError: '(?P<name>.)' was never closed", "errors.never_closed"),
    (r"SyntaxError: (unmatched|closing parenthesis) '(?P<name>.)'", "errors.never_opened"),
    (r"SyntaxError: Missing parentheses in call to 'print'", "errors.py_print_parentheses"),
    (r"SyntaxError: .*\n\s*(else\s+if|elseif|elsif)\b", "errors.py_else_if"),
    (r"SyntaxError: .*\n\s*else\s+[^:\s#].*:", "errors.py_else_condition"),
    (r"SyntaxError: expected ':'", "errors.py_colon"),
    (r"SyntaxError: .*(Maybe you meant '==').*\n\s*(if|elif|while)\b", "errors.py_equals"),
    (r"SyntaxError: cannot assign to", "errors.py_assign_to"),
    (rf"SyntaxError: invalid syntax.*\n{_TIMES_X}", "errors.times_x"),
    (rf"SyntaxError: invalid syntax.*\n\s*print{_BARE_TEXT}", "errors.bare_text"),
    (r"SyntaxError: .*(forgot a comma|part of the string)", "errors.py_comma"),
    (r"SyntaxError: '(?P<name>\w+)' (outside|not properly in) loop", "errors.outside_loop"),
    (r"SyntaxError: 'return' outside function", "errors.py_return_outside"),
    (r"SyntaxError: (invalid decimal literal|leading zeros)", "errors.py_number"),
    (r"SyntaxError: f-string", "errors.py_f_string"),
    (r"SyntaxError: .*\n.*(&&|\|\||\+\+\s*$|===|^\s*(let|const|var|function) )", "errors.py_other_language"),
    (r"SyntaxError: .*\n\s*(?P<name>else|elif)\b.*:", "errors.py_lone_else"),
    (r"SyntaxError", "errors.syntax"),
    (r"TabError", "errors.py_tabs"),
    (r"IndentationError: expected an indented block", "errors.py_indent_missing"),
    (r"IndentationError: unexpected indent", "errors.py_indent_unexpected"),
    (r"IndentationError", "errors.py_indent_uneven"),
    (r"UnboundLocalError: .*?'(?P<name>\w+)'", "errors.py_unbound"),
    (r"NameError: name '(?P<name>math|random|sys|json|time|datetime|csv|string|os|re)'", "errors.py_not_imported"),
    (r"NameError: name '(?P<name>\w+)'", "errors.unknown_name"),
    (r"TypeError: (unsupported operand|'.+' not supported).*'NoneType'", "errors.py_none"),
    (r"(TypeError|AttributeError): .*'NoneType'|TypeError: .*\"NoneType\"", "errors.py_none"),
    (r"TypeError: can only concatenate str \(not \"(int|float)", "errors.py_text_and_number"),
    (r"TypeError: (unsupported operand|'.+' not supported)(?=.*'str')(?=.*'(int|float)')", "errors.py_text_and_number"),
    (
        r"TypeError: (can't multiply sequence by non-int of type 'str'|not all arguments conv)",
        "errors.py_text_and_number",
    ),
    (
        r"TypeError: (unsupported operand|'.+' not supported|can only concatenate|can't multiply)",
        "errors.py_mixed_types",
    ),
    (r"TypeError: '(?P<type>\w+)' object cannot be interpreted as an integer", "errors.py_needs_integer"),
    (r"TypeError: (\w+ indices must be integers|slice indices must)", "errors.py_index_type"),
    (r"TypeError: '(?P<type>\w+)' object is not callable", "errors.py_not_callable"),
    (r"TypeError: '(builtin_function_or_method|function|method)' object is not", "errors.py_not_called"),
    (r"TypeError: '(?P<type>\w+)' object is not subscriptable", "errors.py_not_subscriptable"),
    (r"TypeError: ('(?P<type>\w+)' object is not iterable)", "errors.py_not_iterable"),
    (r"TypeError: object of type '(?P<type>\w+)' has no len", "errors.py_no_length"),
    (r"TypeError: '(?P<type>\w+)' object does(n't| not) support item", "errors.py_immutable"),
    (r"TypeError: (?P<name>\w+\.\w+)\(\) takes 0 positional arguments but 1", "errors.py_no_self"),
    (r"TypeError: (?P<name>[\w.<>]+)\(\) missing \d+ required", "errors.py_few_arguments"),
    (r"TypeError: (?P<name>[\w.<>]+)\(\) takes", "errors.py_argument_count"),
    (r"TypeError: input expected at most 1", "errors.py_input_arguments"),
    (r"TypeError", "errors.wrong_type"),
    (r"ValueError: invalid literal for int\(\) with base 10: (?P<value>.*)", "errors.py_not_an_integer"),
    (r"ValueError: could not convert string to float: (?P<value>.*)", "errors.py_not_a_float"),
    (r"ValueError: (too many|not enough) values to unpack", "errors.py_unpack"),
    (r"ValueError: .*(not in list|not in tuple|substring not found)", "errors.py_not_in_list"),
    (r"ValueError: .*empty", "errors.py_empty"),
    (r"ValueError", "errors.py_value"),
    (r"IndexError: pop from empty", "errors.py_empty"),
    (r"IndexError: .*\n.*argv\[", "errors.py_no_argument"),
    (r"IndexError", "errors.py_index"),
    (r"KeyError: (?P<value>.+)", "errors.py_key"),
    (r"AttributeError: .*has no attribute '(?P<name>\w+)'", "errors.py_attribute"),
    (r"ZeroDivisionError", "errors.py_zero"),
    (r"ModuleNotFoundError: No module named '(?P<name>[\w.]+)'", "errors.no_module"),
    (r"ImportError: cannot import name '(?P<name>\w+)'", "errors.py_import_name"),
    (r"FileNotFoundError: .*: '(?P<name>.*)'", "errors.no_file"),
    (r"EOFError", "errors.py_no_input"),
    (r"RecursionError", "errors.recursion"),
    (r"RuntimeError: \w+ changed size during iteration", "errors.py_changed_size"),
    (r"AssertionError", "errors.py_assert"),
)
_JAVASCRIPT = (
    (r"SyntaxError: .*JSON", "errors.js_json"),
    (r"SyntaxError: Invalid or unexpected token\n.*[\"']", "errors.open_string"),
    (r"SyntaxError: Unterminated template", "errors.open_string"),
    (r"SyntaxError: Unexpected end of input", "errors.js_end_of_input"),
    (
        r"SyntaxError: .*\n\s*(def \w+\(|(\}\s*)?elif\b|#|for \w+ in\b|(if|while) [^(].*:\s*$)",
        "errors.js_other_language",
    ),
    (rf"SyntaxError: (missing \) after|Unexpected identifier).*\n{_TIMES_X}", "errors.times_x"),
    (rf"SyntaxError: missing \) after.*\n\s*console\.log{_BARE_TEXT}", "errors.bare_text"),
    (r"SyntaxError: missing \) after argument list", "errors.js_argument_list"),
    (r"SyntaxError: Identifier '(?P<name>.+?)' has already been declared", "errors.js_declared_twice"),
    (r"SyntaxError: Missing initializer in const", "errors.js_const_without_value"),
    (r"SyntaxError: Invalid left-hand side", "errors.js_left_side"),
    (r"SyntaxError: Illegal (?P<name>break|continue)", "errors.outside_loop"),
    (r"SyntaxError: (await is only valid|Unexpected reserved word\n.*await)", "errors.js_await"),
    (r"SyntaxError: Unexpected token '(?P<name>[}])'\n\s*\}\s*$", "errors.js_closing_brace"),
    (r"SyntaxError: Unexpected (token|identifier) '(?P<name>.+?)'", "errors.js_unexpected"),
    (r"SyntaxError", "errors.syntax"),
    (r"ReferenceError: (?P<name>prompt|alert|confirm|document|window|input) is not", "errors.js_browser"),
    (r"ReferenceError: (?P<name>\S+) is not defined", "errors.unknown_name"),
    (r"ReferenceError: Cannot access '(?P<name>.+?)' before", "errors.js_too_early"),
    (r"ReferenceError: Must call super", "errors.js_super"),
    (r"TypeError: Assignment to constant", "errors.js_constant"),
    (r"TypeError: Cannot (read|set) properties of (?P<value>\w+) \(\w+ '(?P<name>.*)'\)", "errors.js_nothing_there"),
    (r"TypeError: .*\.length is not a function", "errors.js_length"),
    (r"TypeError: (?P<name>.+) is not a function", "errors.js_not_a_function"),
    (r"TypeError: (?P<name>.+) is not iterable", "errors.js_not_iterable"),
    (r"TypeError: Class constructor (?P<name>\S+) cannot", "errors.js_new"),
    (r"TypeError: Reduce of empty array", "errors.js_reduce"),
    (r"TypeError", "errors.wrong_type"),
    (r"RangeError: Maximum call stack", "errors.recursion"),
    (r"RangeError", "errors.js_range"),
    (r"Error: Cannot find module '(?P<name>.+?)'", "errors.no_module"),
    (r"Error: ENOENT.*'(?P<name>.*)'", "errors.no_file"),
)


def general_advice(error: Raised, source: str, language: Language) -> tuple[str, dict[str, str]]:
    """The catalogue key for this kind of slip, and the words of the message that fill it in."""
    message = error.message.partition("\n")[0][:500]
    for pattern, key in _PYTHON if language == "python" else _JAVASCRIPT:
        if found := re.match(pattern, f"{error.name}: {message}\n{source}", re.MULTILINE):
            return key, found.groupdict("")
    return "errors.other", {}
