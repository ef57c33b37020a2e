"""What the headers of a roster mean, and which row holds them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from escola_tui.base.text import fold
from escola_tui.classroom.roster.sheet import RosterRow
from escola_tui.classroom.roster.words import DATE, EMAIL

HEADER_WITHIN = 50
"""The headers are looked for in this many rows."""
SOMEBODY_ELSE = re.compile(
    r"mae|pai|respons|filiacao|parent|guardian|mother|father|prof|docente|teacher|recovery|recupera|manager|escola$"
    r"|school$|curso|course|disciplina|cidade|city|municipio|bairro|^endereco$|^address$|emergenc|contato"
)
"""Found in the key of a header whose names or emails are not the student's."""
_STUDENT = (
    "alun[oa]s?|estudantes?|discentes?|educand[oa]s?|cursistas?|participantes?"
    "|students?|pupils?|learners?|participants?"
)
# The small words of a header, and those with which a form asks its question.
_FILLER = re.compile(
    r"d[eoa]s?|qual|e|eh|[oa]|seu|sua|teu|tua|digite|informe|escreva|insira|coloque|selecione|escolha|aqui|por|favor|em"
    r"|que|voce|esta|estuda|what|which|is|are|you|your|in|the|please|enter|type|write|select"
)
# Patterns for `header_key`. Of several columns that fit a meaning, the one with the earliest pattern wins.
_PATTERNS = {
    "whole": (
        f"(nomes?completos?|fullname)({_STUDENT})?|({_STUDENT})(fullname|nomecompleto)|nomesobrenome|lastfirst(name)?"
        "|lastnamefirstname|sobrenomenome|firstandlastname",
        f"(nomecompleto|fullname)({_STUDENT})?(sem|com|conforme|igual|nao|letra|as|no).*|comosechama",
    ),
    "name": (
        f"nomes?({_STUDENT}|civil)?|({_STUDENT})?names?|nameof({_STUDENT})",
        f"nm({_STUDENT})|({_STUDENT})nome|nome(civil|registro)({_STUDENT})?"
        f"|nome({_STUDENT}|civil)?(ou)?nomesocial|matriculanome|nomematricula",
        _STUDENT,
        "displayname|sortablename|nome(para)?exibicao|membername|nomemembro",
    ),
    "social": (f"nomesocial({_STUDENT})?",),
    "given": (f"({_STUDENT})?(first|given|fore)(names?)?|primeironome|prenome|nomeproprio",),
    "middle": ("middlenames?|nomemeio",),
    "family": (
        f"({_STUDENT})?(last|family|sur)names?|last|sobrenomes?({_STUDENT})?|ultimonome|nomefamilia",
        "apelidos?",
    ),
    "id": (
        f"sis(user)?id|id(usuario)?sis|(n|no|nr|num|numero|cod|codigo)?matr(ic|icula)?({_STUDENT})?",
        f"(numero|no?)?identificacao|idnumber|({_STUDENT})(id|number|no)|(id|codigo|cod|cd|numero)({_STUDENT})"
        f"|(n|no|nr|num|numero)?(r[am]|cgm|rg[am]|registro(academico)?|prontuario)({_STUDENT})?"
        "|(registration|enroll?ment)(number|no|id)?|(n|no|numero)?usp",
        "(user)?id|identificador|codigo|cod|inscricao|matricula(atual|institucional|escolar|siga+|suap|sige)|mat"
        "|(id|cod|codigo|matricula)?(eol|simade|sige|sgde|sigeam|siepe|ise)|(n|no|numero)processo|dre|grr",
        f"(id|cod|codigo)(inep|censo)({_STUDENT})?|identificacaounica",
    ),
    "roll": (
        "(n|no|nr|num|numero)?(chamada|cham|diario|lista)|roll(number|no)?",
        "n|no|nr|nro|num|numero|number",
        "#|(n|no|num|numero)?(ord|ordem)|seq|sequencia|item",
    ),
    "email": (
        f"({_STUDENT})?(endereco)?e?mail(address)?({_STUDENT})?|(correio|endereco)eletronico",
        f"(endereco)?e?mail(institucional|escolar|academico|educacional|principal)({_STUDENT})?|(school|primary)e?mail",
        "e?mailgoogle(classroom)?",
        "e?mailmicrosoft|userprincipalname",
        "e?mailpessoal|personale?mail",
    ),
    "status": (
        f"(situacao|sit|status|estado|condicao)({_STUDENT}|matricula|atual|curso|periodo|diario|turma|final|conta|n[oa])*"
        f"|({_STUDENT}|enroll?ment|account|user)(status|state)|moviment(o|acao)|ocorrencia"
        "|ativ[oa]|active|matriculad[oa]|suspended|suspens[oa]|transferid[oa]"
        "|(data|dt)(saida|transferencia|desligamento|cancelamento)|(exit|withdrawal)date",
    ),
    "role": ("(member|user)?roles?|funcao|papel|papeis|perfil|cargo|vinculo|tipo(usuario)?",),
    "class": (
        "(nome|cod|codigo)?turmas?(atual)?|(serie|ano)+turma|turma(serie|ano)|class(name|room)?|classe",
        "sections?|secao|secoes|homeroom",
        "orgunitpath|(caminho)?unidadeorganizacional",
    ),
    "year": ("serie|(ano|serie)(ano|serie)|anoescolar",),
    "group": ("groups?|grupos?|sala|cohort|coorte",),
    "time": (
        "carimbo(data|datahora)?|timestamp|datahora|(start|completion|join)time|(hora|horario)(inicio|conclusao|entrada)"
        "|firstjoin|primeiraentrada",
    ),
}
_NAMES = ("whole", "name", "given", "social")


def header_key(header: str) -> str:
    """A header without case, accents, spaces, punctuation, small words, or anything in brackets."""
    if header == "#":
        return header
    text = re.sub(r"\(.*?\)|\[.*?\]|/as?\b|'s\b|^\d+[.)] |(?<=\?).+", "", fold(header[:160]))
    words = re.findall(r"[^\W_]+", re.sub(r"\br\.? ?a\b", "ra", text))
    return "".join(word for word in words if not _FILLER.fullmatch(word))


@lru_cache(maxsize=4096)
def _meaning(header: str) -> tuple[str, int] | None:
    key = header_key(header)
    for meaning, patterns in _PATTERNS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, key):
                return meaning, rank
    return None


def ranked_columns(row: RosterRow, meaning: str) -> list[list[int]]:
    """The columns whose header has this meaning, in groups of equals, the likeliest first."""
    ranks: dict[int, list[int]] = {}
    for column, cell in enumerate(row.cells):
        if (found := _meaning(cell)) and found[0] == meaning:
            ranks.setdefault(found[1], []).append(column)
    return [ranks[rank] for rank in sorted(ranks)]


def meanings_of(row: RosterRow) -> set[str]:
    if any(EMAIL.fullmatch(cell) for cell in row.cells):
        return set()
    return {found[0] for cell in row.cells if (found := _meaning(cell))}


def header_score(row: RosterRow) -> int:
    """How many kinds of column the row names, if the names are among them."""
    meanings = meanings_of(row)
    return len(meanings) if meanings.intersection(_NAMES) else 0


def is_name_header(cell: str) -> bool:
    """Whether it says "name". "Aluno" does not: it may as well be a title, or somebody's role."""
    found = _meaning(cell)
    return found is not None and found[0] in _NAMES and not re.fullmatch(_STUDENT, header_key(cell))


def best_header(rows: Sequence[RosterRow]) -> RosterRow | None:
    """The early row that names the most columns, the names among them."""

    def merit(row: RosterRow) -> tuple[int, bool, bool]:
        is_dated_title = len(row.cells) == 2 and bool(DATE.fullmatch(row.cells[1]))
        return min(header_score(row), 3), any(map(is_name_header, row.cells)), not is_dated_title

    return max(filter(header_score, rows[:HEADER_WITHIN]), key=merit, default=None)
