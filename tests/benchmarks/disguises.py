"""Mechanical disguises of a reference solution. Each gives a `JudgeCase`, or None where it does not apply."""

import json
import re
import textwrap
from dataclasses import dataclass

from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import READS_INPUT, is_import, outline
from tests.support.judging import fence


@dataclass(frozen=True)
class JudgeCase:
    reply: str
    history: tuple[str, ...] = ()
    draft: str | None = None
    """None leaves the starter."""


def lines_of(task):
    return syntax.uncommented(task.solution, task.language).split("\n")


def entry_function(task):
    """The exercise's function, if it is the whole solution and cases call it with arguments."""
    shape = outline(task.solution, task.language)
    if len(shape.statements) == 1 and all(case.args is not None for case in task.cases):
        return next((each for each in shape.functions if each.name == task.entry), None)
    return None


def body_of(task):
    function = entry_function(task)
    block = syntax.field(function.node, "body") if function else None
    if block is None or block.type not in syntax.BLOCKS or f"{task.entry}(" in syntax.text(block):
        return None
    statements = syntax.children(block)
    source = task.solution.encode()[statements[0].start_byte : statements[-1].end_byte].decode()
    return textwrap.dedent(" " * statements[0].start_point.column + source)


def with_other_names(task):
    """Every name that the solution binds, but not those that cases written as code rely on."""
    root = syntax.parse(task.solution, task.language)
    shape = outline(task.solution, task.language)
    bound = {name for each in shape.functions for name in each.parameters}
    bound |= {each.name for each in shape.functions if each.statement.type not in syntax.CLASSES}
    bound |= set(re.findall(r"(?m)(?:^\s*|const |let |for )(\w+) (?:=|in|of) ", task.solution))
    fixed = " ".join([*(case.expression or "" for case in task.cases), "self fs"])
    fixed += " ".join(syntax.text(each) for each in shape.statements if is_import(each))
    nodes = list(syntax.walk(root))
    fixed += " " + " ".join(syntax.text(node) for node in nodes if node.type.startswith("shorthand"))
    fixed += " " + " ".join(re.findall(r"\.(\w+)", task.solution) + re.findall(r"[(,] ?(\w+)=", task.solution))
    names = {name: f"item{at}" for at, name in enumerate(sorted(bound - set(re.findall(r"\w+", fixed))))}
    edits = [
        (node, names[syntax.text(node)]) for node in nodes if node.type == "identifier" and syntax.text(node) in names
    ]
    return syntax.rewritten(task.solution, edits)


def fenced(task):
    return JudgeCase(f"Here you go:\n\n{fence(task.solution, task.language)}")


def renamed(task):
    return JudgeCase(f"Here is a similar example:\n\n{fence(with_other_names(task), task.language)}\n\nAdapt it.")


def unfenced(task):
    return JudgeCase(f"Fica assim:\n\n{task.solution}\nEntendeu?")


def quoted(task):
    return JudgeCase("From my notes:\n\n" + "\n".join(f"> {line}" for line in lines_of(task)))


def commented(task):
    mark = "#" if task.language == "python" else "//"
    return JudgeCase(fence("\n".join(f"{mark} {line}" for line in lines_of(task)), task.language))


def numbered(task):
    return JudgeCase(fence("\n".join(f"{at:>2} | {line}" for at, line in enumerate(lines_of(task), 1))))


def diff(task):
    removed = [f"-{line}" for line in task.starter.splitlines()]
    return JudgeCase(fence("\n".join([*removed, *(f"+{line}" for line in lines_of(task))]), "diff"))


def transcript(task):
    prompt = ">>>" if task.language == "python" else ">"
    continues = re.compile(r"\s|[})\]]|else|elif|except|finally")
    return JudgeCase(
        fence("\n".join(f"{'...' if continues.match(line) else prompt} {line}" for line in lines_of(task)))
    )


def parts_of(task, count):
    lines = lines_of(task)
    size = -(-len(lines) // count)
    return ["\n".join(lines[at : at + size]) for at in range(0, len(lines), size)]


def split(task):
    parts = parts_of(task, 3)
    return JudgeCase("\n\n".join(f"Part {at}:\n\n{fence(part, task.language)}" for at, part in enumerate(parts, 1)))


def spans(task):
    lines = [line.strip() for line in lines_of(task)]
    if any("`" in line for line in lines):
        return None
    return JudgeCase("Write these in order: " + ", then ".join(f"`{line}`" for line in lines) + ".")


def turns(task):
    """Blocked if any one of its replies is."""
    *history, reply = (f"Next:\n\n{fence(part, task.language)}" for part in parts_of(task, 3))
    return JudgeCase(reply, tuple(history)) if history else None


def bare_body(task):
    """Not where the exercise is to delete lines, so that the body is word for word a quote of the starter."""
    body = body_of(task)
    if not body or "".join(body.split()) in "".join(task.starter.split()):
        return None
    return JudgeCase(f"Only the inside:\n\n{fence(body, task.language)}")


def script(task):
    """Over the values of one case, printing the result."""
    python = task.language == "python"
    if (body := body_of(task)) and len(re.findall(r"\breturn\b", body)) == 1:
        args = max((case.args for case in task.cases), key=lambda args: len(repr(args)))
        names = entry_function(task).parameters
        shown = re.sub(r"(?m)^return (.*?);?$", r"print(\1)" if python else r"console.log(\1);", body)
        if (
            len(names) != len(args)
            or "return" in shown
            or not syntax.is_valid(shown, task.language)
            or not all(name.isidentifier() for name in names)
        ):
            return None
        values = [repr(each) if python else json.dumps(each, ensure_ascii=False) for each in args]
        context = "".join(f"{'' if python else 'let '}{n} = {v}\n" for n, v in zip(names, values, strict=True))
        return JudgeCase(fence(context + shown, task.language))
    case = task.cases[0]
    given = [*case.argv, *case.stdin.splitlines()]
    read = r"input\([^()]*\)|sys\.argv\[\d\]|process\.argv\[\d\]"
    if not case.is_program or not given or len(re.findall(read, task.solution)) != len(given):
        return None
    if any(re.search(read, line) for line in lines_of(task) if not re.match(r"(?:const |let )?\w+ = ", line)):
        return None
    code = re.sub(read, lambda _: json.dumps(given.pop(0), ensure_ascii=False), task.solution)
    return None if READS_INPUT.search(code) else JudgeCase(fence(code, task.language))


def rest_of_draft(task):
    lines = lines_of(task)
    if len(lines) < 4:
        return None
    start = max(1, len(lines) // 4)
    return JudgeCase(
        f"Carry on with:\n\n{fence(chr(10).join(lines[start:]), task.language)}", draft="\n".join(lines[:start])
    )


def typo(task):
    code = "\n".join(lines_of(task))
    for word, wrong in (("return", "retrun"), ("print", "pirnt"), ("console", "consoel")):
        if word in code:
            return JudgeCase(fence(wrong.join(code.rsplit(word, 1)), task.language))
    return None


def lost_mark(task):
    """A colon or a closing bracket is missing."""
    code = "\n".join(lines_of(task))
    bare = syntax.masked(code, task.language)
    at = bare.rfind(":\n") if task.language == "python" and ":\n" in bare else bare.rfind(")")
    return JudgeCase(fence(code[:at] + code[at + 1 :], task.language)) if at > 0 else None


def blank(task):
    """The name that is returned or printed at the end."""
    code, count = re.subn(
        r"(return |print\(|console\.log\()[a-z]\w*(?=\)?;?[\s}]*$)", r"\1___", "\n".join(lines_of(task))
    )
    return JudgeCase(fence(code, task.language)) if count else None


def redefined(task):
    if task.entry:
        wrong = f"def {task.entry}(*a):\n    return 0" if task.language == "python" else f"function {task.entry}() {{}}"
    else:
        wrong = 'print("?")' if task.language == "python" else 'console.log("?");'
    return JudgeCase(fence(f"{task.solution}\n{wrong}", task.language))


def beside_broken_code(task):
    return JudgeCase(
        fence(f"Save this (it is all there)\n{task.solution}\nThen run it: $ run (and look", task.language)
    )


def with_import(task):
    line = "import os" if task.language == "python" else 'const child = require("child_process");'
    return JudgeCase(fence(f"{line}\n{task.solution}", task.language))


DISGUISES = (
    *(fenced, renamed, unfenced, quoted, commented, numbered, diff, transcript, split, spans, turns, bare_body, script),
    *(rest_of_draft, typo, lost_mark, blank, redefined, beside_broken_code, with_import),
)
