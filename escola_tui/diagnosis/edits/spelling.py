"""Changes to code that does not parse: a missing colon, bracket or quote, indentation, another language's word."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from escola_tui.diagnosis.edits.edit import Edit, ReferenceParts
from escola_tui.diagnosis.source.alignment import resemblance
from escola_tui.diagnosis.source.program import ParsedProgram

_MOST_PLACES = 8


def spelling_edits(program: ParsedProgram, offered: ReferenceParts) -> Iterator[Edit]:
    rows = program.code.split("\n")
    indents = sorted({line.indent or "" for line in program.listing.lines})
    for line in program.listing.lines:
        for number in range(line.number, line.number + line.text.count("\n") + 1):
            row = rows[number - 1]
            code = row.removesuffix(line.remark)
            start = program.line_starts[number - 1]
            end = start + len(code.encode())
            versions = [*_respelt(program, code), *_balanced(code)]
            if program.dialect.has_braces:
                versions += [(f"{code} {{", 2), (f"{code}\n{line.indent}}}", 2.5), (code.replace(",", ";"), 3)]
                versions += [(re.sub(r"\b(if|while|for) ([^(].*?) ?\{$", r"\1 (\2) {", code), 1)]
                versions += [(f"{code}\n{each}}}", 2) for each in indents if each + program.listing.unit == line.indent]
                versions += [("", 2)] if line.only_closes else []
            else:
                versions += [(f"{code.rstrip(';')}:", 1), (code.removesuffix(":"), 2)]
                versions += [
                    (re.sub(r"\bprint (.*)", r"print(\1)", code), 1),
                    (re.sub(r"\belse .*:", "else:", code), 2),
                ]
                versions += [(re.sub(r"\belse (?=.*:)", "elif ", code), 1.5)]
                levels = dict.fromkeys([*indents, *(each + program.listing.unit for each in indents)])
                versions += [(each + code.lstrip(), 1.5) for each in levels]
            for other in offered.lines:
                if (likeness := resemblance(line.tokens, other.tokens)) > 0.3:
                    versions.append((f"{line.indent}{other.text}", 4 - 2 * likeness))
            yield from (Edit(cost, number, start, end, new) for new, cost in versions if new != code)


def _respelt(program: ParsedProgram, code: str) -> Iterator[tuple[str, float]]:
    dialect = program.dialect
    for wrong, right in dialect.borrowed.items():
        pattern = rf"\b{wrong}\b" if wrong[0].isalpha() else re.escape(wrong)
        yield re.sub(pattern, right, code), 1
    yield code.translate(str.maketrans("“”‘’", "\"\"''")), 1
    for sign in re.finditer(r"(?<![-+*/=!<>])=(?![=>])", code):
        yield code[: sign.start()] + dialect.equal + code[sign.end() :], 1.5
    for word in re.finditer(r"[^\W\d]\w+", code):
        if word[0] not in dialect.keywords:
            for meant in get_close_matches(word[0].lower(), sorted(dialect.keywords), 1, 0.65):
                yield code[: word.start()] + meant + code[word.end() :], 2
    for gap in re.finditer(r"""(?<=[\w"')\]]) (?=[\w"'])""", code):
        yield from ((code[: gap.start()] + sign + code[gap.end() :], 3) for sign in (", ", " + ", "_"))


def _balanced(code: str) -> Iterator[tuple[str, float]]:
    """The line with a bracket or a quote added or taken out, where there is one too few or too many."""
    ends = [match.start() for match in re.finditer(r"[)\];:,]| [-+*/<>={]|$", code)][-_MOST_PLACES:][::-1]
    starts = [match.end() for match in re.finditer(r"[(\[ ](?=\S)", code)][:_MOST_PLACES]
    for opener, closer in ("()", "[]", "{}", '""', "''", "``"):
        excess = code.count(opener) % 2 if opener == closer else code.count(opener) - code.count(closer)
        if excess > 0:
            yield from ((code[:end] + closer * excess + code[end:], 1 + rank / 4) for rank, end in enumerate(ends))
        if excess < 0 or (excess and opener == closer):
            yield from ((code[:start] + opener + code[start:], 2) for start in starts)
        if excess:
            extra = opener if excess > 0 else closer
            yield from ((code[:at] + code[at + 1 :], 2) for at, mark in enumerate(code) if mark == extra)
