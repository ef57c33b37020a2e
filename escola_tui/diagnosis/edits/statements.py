"""Changes to whole statements: one removed, moved, added, replaced or turned into another kind."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from tree_sitter import Node

from escola_tui.diagnosis.edits.edit import Edit, ReferenceParts, replace, rewrite
from escola_tui.diagnosis.source.alignment import resemblance
from escola_tui.diagnosis.source.listing import CodeLine, carries_on
from escola_tui.diagnosis.source.program import ASSIGNMENTS, CALLS, MEMBERS, UPDATES, ParsedProgram, field, walk
from escola_tui.runner.syntax_tree import line_of, parts, text

_MOST_MOVED = 3
_FARTHEST_MOVE = 6
_LEAVES = ("return", "break", "continue", "raise", "throw")


def statement_edits(program: ParsedProgram, offered: ReferenceParts, only: Collection[int] | None) -> Iterator[Edit]:
    for node in program.nodes:
        if node.type in ("expression_statement", "return_statement") and parts(node):
            yield from _other_kinds(program, node)
    new = _new_statements(program, offered)
    for at, line in enumerate(program.listing.lines):
        if only is None:
            yield from _inserted(program, at, new)
        elif line.number not in only:
            continue
        if not line.only_closes:
            yield from _replaced(program, at, offered, new)
            yield from _other_headers(program, at)
        if not carries_on(line):
            yield from _removed(program, at)
            yield from _moved(program, at)
    if only is None:
        yield from _guards(program, offered)


def opens_block(line: CodeLine) -> bool:
    return line.tokens[-1] in (":", "{")


def _with_lines(program: ParsedProgram, lines: Sequence[CodeLine], number: int, cost: float, size: int = 1) -> Edit:
    return rewrite(program, partial(program.listing.written, lines), number, cost, size)


def _with_text(program: ParsedProgram, at: int, new: str, cost: float) -> Edit:
    line = program.listing.lines[at]
    start = _offset(program, line.number) + len((line.indent or "").encode())
    return Edit(cost, line.number, start, start + len(line.text.encode()), new)


def _offset(program: ParsedProgram, number: int) -> int:
    return program.line_starts[number - 1]


def _other_kinds(program: ParsedProgram, node: Node) -> Iterator[Edit]:
    """`print` for `return`, a result that is thrown away, or one that is kept though there is none."""
    dialect, value = program.dialect, parts(node)[0]
    indent = "\n" + re.split(r"\S", program.code.split("\n")[node.start_point.row])[0]
    if node.type == "return_statement":
        yield replace(node, f"{dialect.printer}({text(value)}){dialect.end}", 3)
    elif text(field(value, "function")) == dialect.printer:
        for shown in parts(field(value, "arguments"))[-1:]:
            yield replace(node, f"return {text(shown)}{dialect.end}", 1)
    elif value.type not in ASSIGNMENTS:
        yield replace(value, f"return {text(value)}", 3)
        yield replace(value, f"{dialect.printer}({text(value)})", 4)
        for name in [text(each) for each in walk(value) if text(each) in program.variables][:2]:
            yield replace(value, f"{name} = {text(value)}", 3)
    elif (right := field(value, "right")) is not None:
        target = text(field(value, "left"))
        if right.type in CALLS:
            yield replace(value, text(right), 1.5 if text(right).startswith(f"{target}.") else 4)
        if value.type in UPDATES:
            yield replace(value, f"{target}.{dialect.append}({text(right)})", 1.5)
        else:
            yield from _swapped_at_once(program, node, target, right)
    # A method that changes its list gives nothing back: it is called first, and its list or its argument used.
    for call in (each for each in walk(value) if each.type in CALLS and each.children[0].type in MEMBERS):
        if call != value or node.type == "return_statement":
            before = program.data[node.start_byte : call.start_byte].decode()
            rest = program.data[call.end_byte : node.end_byte].decode()
            for used in (call.children[0].children[0], *parts(field(call, "arguments"))[:1]):
                split = f"{text(call)}{dialect.end}{indent}{before}{text(used)}{rest}"
                yield replace(node, split, 3)._replace(size=2)


def _swapped_at_once(program: ParsedProgram, first: Node, target: str, source: Node) -> Iterator[Edit]:
    """`a = b` and then `b = a`, which loses a value, as one exchange."""
    second = first.next_named_sibling
    if second and parts(second) and _squeezed(field(parts(second)[0], "left")) == _squeezed(source):
        pair, swapped = f"{target}, {text(source)}", f"{text(source)}, {target}"
        both = f"[{pair}] = [{swapped}];" if program.dialect.has_braces else f"{pair} = {swapped}"
        yield Edit(1.5, line_of(first), first.start_byte, second.end_byte, both, 2)


def _squeezed(node: Node | None) -> str:
    return "".join(text(node).split())


def _new_statements(program: ParsedProgram, offered: ReferenceParts) -> dict[str, float]:
    """The one-line statements that may be missing, each with its cost."""
    dialect, found = program.dialect, dict[str, float]()

    def offer(statement: str, cost: float) -> None:
        found[statement] = min(cost, found.get(statement, cost))

    for name in program.variables:
        offer(f"return {name}{dialect.end}", 3.5)
        if program.sort_named(name) == "number":
            steers_loop = any(line.tokens[0] == "while" and name in line.tokens for line in program.listing.lines)
            offer(f"{name} += 1{dialect.end}", 2 if steers_loop else 3.5)
            offer(f"{name} -= 1{dialect.end}", 2 if steers_loop else 3.5)
            offer(f"{name} = 0{dialect.end}", 4.5)
    offer(f"break{dialect.end}", 3.5)
    for name in program.unknown_names:
        for start in dialect.constants[:4]:
            offer(f"{dialect.declaration}{name} = {start}{dialect.end}", 3)
        if not dialect.has_braces:
            offer(f"import {name}", 3)
    for line in offered.lines:
        if not opens_block(line) and not carries_on(line):
            offer(line.text, 2.5)
    for reference in offered.references[:1]:
        for statement in (node for node in reference.nodes if node.type == "expression_statement"):
            for variant in _with_own_variable(program, reference, statement):
                offer(variant, 4)
    return found


def _with_own_variable(program: ParsedProgram, reference: ParsedProgram, statement: Node) -> Iterator[str]:
    """A statement of the reference, with one of the student's variables as its argument or its value."""
    for node, role in reference.expressions:
        if role in ("argument", "value") and statement.start_byte <= node.start_byte < statement.end_byte:
            before = reference.data[statement.start_byte : node.start_byte].decode()
            after = reference.data[node.end_byte : statement.end_byte].decode()
            yield from (before + name + after for name in program.variables if name not in before + after)


def _inserted(program: ParsedProgram, at: int, new: dict[str, float]) -> Iterator[Edit]:
    """Each new statement after this line, at each depth that is open there."""
    listing = program.listing
    line, following = listing.lines[at], listing.lines[at + 1 : at + 2]
    deepest = line.depth + 1 if opens_block(line) else line.depth
    floor = 0 if not following else following[0].depth + (1 if carries_on(following[0]) else 0)
    depths = [deepest] if program.dialect.has_braces else range(floor, deepest + 1)
    end = _offset(program, line.number) + len(f"{line.indent}{line.text}{line.remark}".encode())
    present = {each.text for each in listing.lines}
    for depth in depths:
        if (depth == line.depth and line.tokens[0] in _LEAVES) or (depth == 0 and program.is_all_functions):
            continue
        indent = listing.indents([*listing.lines[: at + 1], line.at_depth(depth), *listing.lines[at + 1 :]])[at + 1]
        ends_block = not following or following[0].depth < depth or following[0].tokens == ("pass",)
        for statement, cost in new.items():
            # Leaving early would only switch off the rest of the student's block.
            if ends_block or not statement.startswith(_LEAVES):
                yield Edit(cost + (1.5 if statement in present else 0), line.number, end, end, f"\n{indent}{statement}")
    if at == 0:
        start = _offset(program, line.number)
        for statement, cost in new.items():
            if not statement.startswith(_LEAVES) and (
                not program.is_all_functions or re.search("import|require", statement)
            ):
                yield Edit(cost, line.number, start, start, f"{statement}\n")


def _replaced(program: ParsedProgram, at: int, offered: ReferenceParts, new: dict[str, float]) -> Iterator[Edit]:
    lines = program.listing.lines
    line = lines[at]
    ends_block = all(each.depth < line.depth or each.tokens == ("pass",) for each in lines[at + 1 : at + 2])
    for other in offered.lines:
        fits = opens_block(other) == opens_block(line) and carries_on(other) == carries_on(line)
        if fits and (other.tokens[0] not in _LEAVES or ends_block):
            yield _with_text(program, at, other.text, 4 - 3 * resemblance(line.tokens, other.tokens))
    if not opens_block(line):
        for statement, cost in new.items():
            if ends_block or not statement.startswith(_LEAVES):
                yield _with_text(program, at, statement, cost + (0 if line.tokens == ("pass",) else 1))


def _other_headers(program: ParsedProgram, at: int) -> Iterator[Edit]:
    """`if` for `while`, `elif` for `if`, and so on."""
    line = program.listing.lines[at]
    swaps = [(r"^if\b", "while"), (r"^while\b", "if"), (r"^elif\b", "if"), (r"^elif\b.*", "else:")]
    if program.dialect.has_braces:
        swaps += [(r"^if\b", "else if"), (r"\belse if\b", "if"), (r"\belse if\b.*", "else {"), (r"^(?:let|const) ", "")]
    else:
        swaps += [
            (r"^if\b", "elif"),
            (r"^if\b.*", "else:"),
            (r"^while(?= \w+ in )", "for"),
            (r"^for(?= .*[<>])", "while"),
        ]
    for pattern, new in swaps:
        if (changed := re.sub(pattern, new, line.text)) != line.text:
            yield _with_text(program, at, changed, 1 if new == "for" else 3)


def _removed(program: ParsedProgram, at: int) -> Iterator[Edit]:
    """The statement taken out, or only its header."""
    lines, end = program.listing.lines, program.listing.block_end(at)
    line, inside = lines[at], lines[at + 1 : end]
    size = sum(not each.only_closes for each in lines[at:end])
    is_alone = at > 0 and lines[at - 1].depth < line.depth and all(each.depth < line.depth for each in lines[end:][:1])
    filler = [line._replace(text="pass")] if is_alone and not program.dialect.has_braces else []
    rest = _with_comments_of(lines[at:end], lines[end:])
    yield _with_lines(program, [*lines[:at], *filler, *rest], line.number, 1.5 + size, size)
    body = [each.at_depth(each.depth - 1) for each in inside if each.depth > line.depth]
    if body and not any(each.depth == line.depth and not each.only_closes for each in inside):
        yield _with_lines(program, [*lines[:at], *body, *lines[end:]], line.number, 2 + size / 2, size)


def _with_comments_of(removed: Sequence[CodeLine], rest: Sequence[CodeLine]) -> list[CodeLine]:
    """The following lines, which take over the comments that stood above the removed ones."""
    above = "".join(line.above for line in removed)
    return [rest[0]._replace(above=above + rest[0].above), *rest[1:]] if rest else []


def _moved(program: ParsedProgram, at: int) -> Iterator[Edit]:
    """Up to a few statements in a row, put elsewhere nearby or at another depth."""
    listing, lines = program.listing, program.listing.lines
    line, end = lines[at], at
    for count in range(_MOST_MOVED):
        if end == len(lines) or lines[end].depth != line.depth or carries_on(lines[end]):
            return
        end = listing.block_end(end)
        block, rest = lines[at:end], [*lines[:at], *lines[end:]]
        size = sum(not each.only_closes for each in block)
        reach = _FARTHEST_MOVE if count == 0 else 1
        for place in range(max(at - reach, 0), min(at + reach, len(rest)) + 1) if size <= 4 else ():
            crossed = sum(not each.only_closes for each in rest[min(at, place) : max(at, place)])
            for depth in _depths(program, rest, place):
                is_last = all(each.depth < depth or each.tokens == ("pass",) for each in rest[place : place + 1])
                if (place, depth) != (at, line.depth) and (
                    is_last or block[-1].tokens[0] not in _LEAVES or block[-1].depth > line.depth
                ):
                    moved = [each.at_depth(each.depth + depth - line.depth) for each in block]
                    cost = 1.5 + count / 2 + (1 + crossed / 3 if crossed else 0)
                    changed = 2 * size if crossed else size
                    yield _with_lines(program, [*rest[:place], *moved, *rest[place:]], line.number, cost, changed)


def _depths(program: ParsedProgram, lines: Sequence[CodeLine], place: int) -> range:
    """The depths at which a statement may stand before `lines[place]`."""
    deepest = 0 if place == 0 else lines[place - 1].depth + (1 if opens_block(lines[place - 1]) else 0)
    floor = 0 if place == len(lines) else lines[place].depth + (1 if carries_on(lines[place]) else 0)
    if program.dialect.has_braces or (place > 0 and opens_block(lines[place - 1])):
        floor = deepest
    return range(max(floor, 1 if program.is_all_functions else 0), deepest + 1)


def _guards(program: ParsedProgram, offered: ReferenceParts) -> Iterator[Edit]:
    """A missing `if`: one of the reference's, or one for an empty or zero argument."""
    dialect, listing = program.dialect, program.listing
    for at, line in enumerate(listing.lines):
        if carries_on(line) or (line.depth == 0 and program.is_all_functions):
            continue
        start, indent = _offset(program, line.number), line.indent or ""
        for reference in offered.references[:1]:
            for index, header in enumerate(reference.listing.lines):
                if header.tokens[0] != "if" or not opens_block(header):
                    continue
                block = reference.listing.lines[index : reference.listing.block_end(index)]
                new = [each.at_depth(each.depth - header.depth + line.depth)._replace(above="") for each in block]
                if len(block) <= 3:
                    yield _with_lines(program, [*listing.lines[:at], *new, *listing.lines[at:]], line.number, 3.5, 2)
                if not opens_block(line):
                    closer = [new[-1]] if new[-1].only_closes else []
                    inside = [new[0], line.at_depth(line.depth + 1), *closer]
                    yield _with_lines(
                        program, [*listing.lines[:at], *inside, *listing.lines[at + 1 :]], line.number, 3.5, 2
                    )
        header = listing.lines[at - 1]
        parameters = next((each for name, each in program.functions.items() if name in header.tokens[:3]), [])
        for edge in offered.edges if at > 0 and header.depth == 0 and line.depth == 1 else ():
            if edge.position >= len(parameters):
                continue
            name = parameters[edge.position]
            condition = f"{name if edge.is_number else dialect.length.format(name)} {dialect.equal} 0"
            statement = f"return {edge.answer}{dialect.end}"
            guard = dialect.guard.format(condition=condition, statement=statement, indent=indent, unit=listing.unit)
            yield Edit(2.5, line.number, start, start, f"{indent}{guard}\n", 2)
