"""Which column of a roster holds what: by its header or, with none, by what is in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BrokenFiles, Problem
from escola_tui.base.text import fold
from escola_tui.classroom.roster.sheet import RosterRow

EMAIL = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+")
_NUMBER = re.compile(r"[A-Za-z]{0,4}-?\d[\d./-]*[A-Za-z]?")
_TITLE = re.compile(
    r"^#|: |:$|\b(turmas?|class|classe|lista|list|roster|alun[oa]s|estudantes|students|escola|colegio|school|curso"
    r"|course|disciplina|prof|professora?|teacher|chamada|relacao|relatorio|report|export(ed|ado)?|ano|serie|semestre"
    r"|periodo|period|grade|programacao|programming|informatica|computacao|20\d\d)\b"
)
_STUDENT = "alun[oa]s?|estudantes?|discentes?|participantes?|students?|pupils?|learners?|participants?"
# Headers without case, accents, spaces, punctuation, "de" or "do". Of several that fit, the first pattern wins.
_HEADERS = {
    "whole": (
        f"(seu|your)?(nomes?completos?|fullname)({_STUDENT})?|({_STUDENT})fullname|nomeesobrenome|lastfirst(name)?|lastnamefirstname|sobrenomenome",
    ),
    "name": (
        f"(seu)?nomes?({_STUDENT}|civil)?|({_STUDENT}|your)?names?|nameof({_STUDENT})",
        _STUDENT,
        "displayname|sortablename",
    ),
    "social": ("nomesocial",),
    "given": (f"({_STUDENT})?(first|given|fore)(names?)?|primeironome|prenome|nomeproprio",),
    "middle": ("middlenames?|nomemeio",),
    "family": (
        f"({_STUDENT})?(last|family|sur)names?|last|sobrenomes?({_STUDENT})?|ultimonome|nomefamilia",
        "apelidos?",
    ),
    "id": (
        f"sis(user)?id|id(usuario)?sis|(n|no|nr|num|numero|cod|codigo)?matr(icula)?({_STUDENT})?",
        f"(numero|no?)?identificacao|idnumber|({_STUDENT})(id|number|no)|(id|codigo|cod|numero)({_STUDENT})"
        f"|r[am]({_STUDENT})?|registro(academico|{_STUDENT})?|prontuario|(registration|enroll?ment)(number|no|id)?|n?o?usp",
        "(user)?id|identificador|codigo|cod|inscricao|matricula(atual|institucional|siga+|suap)",
    ),
    "roll": ("n|no|nr|num|numero|number|(no?|numero)?chamada|roll(number|no)?",),
    "email": (
        f"({_STUDENT})?(endereco)?e?mail(address)?({_STUDENT})?|(correio|endereco)eletronico",
        "email(institucional|escolar|academico)|schoolemail",
        "emailpessoal|personalemail",
    ),
}


@dataclass(frozen=True)
class Columns:
    """The position of each column that is read, and the row of headers if there is one."""

    name: tuple[int, ...]
    """Joined in this order."""
    social: int | None = None
    """The name by which a student asked to be called. Where it is filled in, it is the name."""
    id: int | None = None
    email: int | None = None
    header: RosterRow | None = None

    @property
    def recognised(self) -> int:
        return len(self.name) + (self.id is not None) + (self.email is not None)

    def fits(self, row: RosterRow) -> bool:
        """Whether it has all that a student's row has."""
        has_id = self.id is None or _NUMBER.fullmatch(row.cell(self.id))
        has_email = self.email is None or EMAIL.fullmatch(row.cell(self.email))
        return bool(has_id and has_email and all(map(row.cell, self.name))) and not is_title(row.cell(self.name[0]))


def from_header(rows: Sequence[RosterRow], source: Path) -> Columns | None:
    """Find the columns by the early row that names the most of them. A title may well be "Alunos"."""
    found = [columns for row in rows[:50] if (columns := _named_by(row, rows, source))]
    return max(found, key=lambda columns: columns.recognised, default=None)


def from_content(rows: Sequence[RosterRow], source: Path) -> Columns:
    """Find the columns by what they hold. It works only when one column alone can be the names."""
    kinds: dict[str, list[int]] = {"email": [], "id": [], "name": []}
    for column in range(max(len(row.cells) for row in rows)):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        if 2 * sum(bool(EMAIL.fullmatch(cell)) for cell in cells) > len(cells):
            kinds["email"].append(column)
        elif 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells):
            kinds["id"] += [] if _is_a_count(cells) or len(set(cells)) == 1 < len(cells) else [column]
        elif cells:
            kinds["name"].append(column)
    if len(kinds["name"]) != 1 or len(kinds["id"]) > 1:
        raise BrokenFiles([Problem(source, "", "roster.no_header", {"row": rows[0].text[:80]}, rows[0].number)])
    return Columns(tuple(kinds["name"]), None, next(iter(kinds["id"]), None), next(iter(kinds["email"]), None))


def is_title(text: str) -> bool:
    return bool(_TITLE.search(fold(text))) and not EMAIL.search(text)


def looks_like_header(row: RosterRow) -> bool:
    return any(_column(row, role) for role in ("id", "email", "given", "family"))


def _named_by(row: RosterRow, rows: Sequence[RosterRow], source: Path) -> Columns | None:
    found = {role: _column(row, role) for role in _HEADERS}
    whole, name, given, family = found["whole"], found["name"], found["given"], found["family"]
    # In Brazil an "apelido" is a nickname, and in Portugal a family name. Only "Nome próprio" tells which.
    if family and not given and _key(row.cells[family[0]]).startswith("apelido"):
        family = []
    if given and family:
        parts = [given, found["middle"], family]
    elif whole:
        parts = [whole]
    elif name:
        parts = [name, found["middle"], family]
    elif given or found["social"]:
        parts = [given or found["social"]]
    else:
        return None
    below = [other for other in rows if other.number > row.number]
    for twins in (*parts, found["id"]):
        if len(twins) > 1 and any(other.cell(twins[0]) != other.cell(twins[1]) for other in below):
            values: dict[str, object] = {"first": row.cells[twins[0]], "second": row.cells[twins[1]]}
            raise BrokenFiles([Problem(source, "", "roster.two_columns", values, row.number)])
    # The place in the roll changes whenever somebody enters the class, so it is no id.
    rolls = [c for c in found["roll"] if not _is_a_count([other.cell(c) for other in below if other.cell(c)])]
    social, number, email = (next(iter(some), None) for some in (found["social"], found["id"] or rolls, found["email"]))
    return Columns(tuple(part[0] for part in parts if part), social, number, email, row)


def _column(row: RosterRow, role: str) -> list[int]:
    keys = [_key(cell) for cell in row.cells]
    fitting = ([c for c, key in enumerate(keys) if re.fullmatch(pattern, key)] for pattern in _HEADERS[role])
    return next(filter(None, fitting), [])


def _key(header: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*?\)|/as?\b|'s\b", "", fold(header[:80])))
    return "".join(word for word in words if word not in ("de", "do", "da", "dos", "das"))


def _is_a_count(cells: Sequence[str]) -> bool:
    numbers = [cell.rstrip(".") for cell in cells if cell[0].isdigit()]
    return all(len(number) < 4 and number.lstrip("0") == str(n) for n, number in enumerate(numbers, 1))
