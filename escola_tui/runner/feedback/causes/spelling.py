"""Which known word a misspelt one stands for."""

from collections.abc import Iterable

from escola_tui.base.text import fold
from escola_tui.runner.feedback.causes.evidence import NamedCause


def words(text: str) -> list[str]:
    return text.split()


# Ordinary names for variables, in both languages, that lie one letter from a built-in one.
_WORDS = words(
    "nome lista item erro data dado lado nota soma tipo texto conta maior menor valor linha rango tupla dicts lists "
    "inputs name line lens rounds sums ranges types point price numbers strings arrays objects dates errors maps "
    "sets mapa objeto numero filtro formato sorte aberto bola bolo mina path match mat main "
    "fase nove nono nine note node nose tree bread"
)


def table(pairs: str) -> dict[str, str]:
    """Read `a|b=x c=y` as {a: x, b: x, c: y}. `~` stands for a space."""
    split = (pair.replace("~", " ").split("=", 1) for pair in pairs.split())
    return {word: right for words, right in split for word in words.split("|")}


def distance(first: str, second: str) -> int:
    """How many letters must be added, removed, changed or swapped with a neighbour."""
    rows = [list(range(len(second) + 1))]
    for i, letter in enumerate(first, 1):
        row = [i]
        for j, other in enumerate(second, 1):
            row.append(min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != other)))
            if i > 1 and j > 1 and letter == second[j - 2] and other == first[i - 2]:
                row[-1] = min(row[-1], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1][-1]


def misspelling(name: str, known: Iterable[str], *, built_in: bool = False, shortest: int = 4) -> NamedCause | None:
    """The cause, if `name` is one of the known words with a slip of the fingers."""
    others = [it for it in known if it != name and not it.startswith("__") and len(it) < 60]
    for other in others:
        if other.lower() == name.lower():
            return NamedCause("causes.capitals", name=name, right=other)
    for other in others:
        if fold(other) == fold(name):
            return NamedCause("causes.accents", name=name, right=other)
    plain = _plain(name)
    if built_in and name.lower() in _WORDS:
        return None
    near = [(distance(plain, _plain(it)), it) for it in others if _is_slip(plain, _plain(it), shortest)]
    return NamedCause("causes.misspelt", name=name, right=min(near, key=lambda it: it[0])[1]) if near else None


def _plain(name: str) -> str:
    return fold(name[:60]).replace("_", "")


def _is_slip(name: str, other: str, shortest: int) -> bool:
    if name == other:
        return True
    # `nota1` and `nota2` are two variables.
    if name[-1:].isdigit() and other[-1:].isdigit() and name[-1] != other[-1]:
        return False
    longest = max(len(name), len(other))
    if min(len(name), len(other)) < 2:
        return False
    if longest < shortest:
        return longest == 3 and sorted(name) == sorted(other) and distance(name, other) == 1
    if name[:1] != other[:1] and longest < 5 and shortest > 2 and sorted(name) != sorted(other):
        return False
    return distance(name, other) <= (2 if longest >= 7 and name[:2] == other[:2] else 1)
