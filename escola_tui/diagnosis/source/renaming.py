"""The reference solution under the student's own names."""

from collections import defaultdict

from escola_tui.diagnosis.source.alignment import aligned, size_of, tokens_changed
from escola_tui.diagnosis.source.listing import listing_of
from escola_tui.diagnosis.source.program import ParsedProgram

_BEAM = 8


def fitted_references(reference: ParsedProgram, student: ParsedProgram, most: int = 4) -> list[str]:
    """The reference with each variable named as the student's that plays the same part, the nearest version first."""
    fixed: dict[str, str] = {}
    for function, parameters in reference.functions.items():
        own = student.functions.get(function) or next(iter(student.functions.values()), [])
        if function in student.functions or len(reference.functions) == 1:
            for theirs, mine in zip(parameters, own, strict=False):
                if theirs not in fixed and mine not in fixed.values():
                    fixed[theirs] = mine
    wanted, offered = _contexts(reference), _contexts(student)
    beam = [(0.0, fixed)]
    for name in (each for each in reference.variables if each not in fixed):
        scores = {own: _fit(name, own, wanted[name], offered[own]) for own in student.variables}
        grown = []
        for score, names in beam:
            grown += [
                (score + fit, names | {name: own}) for own, fit in scores.items() if fit and own not in names.values()
            ]
            grown.append((score + 0.05, names | {name: _unused(name, {*student.known, *names.values()})}))
        beam = sorted(grown, key=lambda state: -state[0])[:_BEAM]
    # A name that hides a function which the reference calls, such as `max`, would break it.
    called = {name for line in reference.listing.lines for name in line.tokens} & reference.dialect.built_in
    safe = [
        {
            name: own if own not in called or own == name else _unused(name, set(student.known))
            for name, own in names.items()
        }
        for _, names in beam
    ]

    def distance(code: str) -> tuple[int, int]:
        pairs = aligned(student.listing.lines, listing_of(code, student.language).lines)
        return size_of(pairs), tokens_changed(pairs)

    return sorted(dict.fromkeys(map(reference.renamed, safe)), key=distance)[:most]


def _contexts(program: ParsedProgram) -> dict[str, set[tuple[str, ...]]]:
    """The tokens around each variable, with other variables left unnamed."""
    found: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for line in program.listing.lines:
        shape = ["", "", *("_" if token in program.variables else token for token in line.tokens), "", "", "", ""]
        for at, token in enumerate(line.tokens, 2):
            if token in program.variables:
                found[token].add(("beside", shape[at - 1], shape[at + 1]))
                found[token].add(("before", *shape[at - 2 : at]))
                found[token].add(("after", *shape[at + 1 : at + 3]))
                found[token].add(("in", *shape[at - 2 : at + 5]))
    return found


def _fit(name: str, own: str, wanted: set[tuple[str, ...]], offered: set[tuple[str, ...]]) -> float:
    shared = len(wanted & offered) / (len(wanted) or 1)
    return shared + 0.3 if name == own else shared


def _unused(name: str, taken: set[str]) -> str:
    return next(each for each in (name, *(f"{name}{n}" for n in range(2, len(taken) + 3))) if each not in taken)
