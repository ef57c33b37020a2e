"""What a roster's words say about a person: still in the class, gone from it, or on the staff."""

import re

from escola_tui.base.text import fold
from escola_tui.classroom.roster.headers import header_key

# All are matched without case or accents.
_LEFT = (
    r"transf\w*|remanej\w*|reclassif\w*|cancel\w*|tranc\w*|desist\w*|evadid\w*|evasao|abandon\w*|inativ\w*|desativad\w*"
    r"|suspens[oa]|baixa(d[oa])?|falec\w*|obito|deslig\w*|jubil\w*|exclu[is]\w*|removid\w*|indeferid\w*|arquivad\w*"
    r"|saiu|sem frequencia|nunca compareceu|deixou de frequentar|mudou de (turma|escola)|anulad\w*|cessad\w*"
    r"|(nao|n)[ .]+(comp\w*|freq\w*|matriculad[oa]|ativ[oa])|bxtr|tran|rema|ncom|nfre|aban|recl|tr"
    r"|suspended|inactive|withdr[ae]wn?|dropped|deleted|archived|disabled|removed|unenroll?ed|rejected|left"
    r"|not (current|active|enroll?ed)"
)
_PRESENT = (
    r"ativ[oa]|matriculad[oa]|rematriculad[oa]|cursando|frequente|frequentando|regular|normal|em curso|enturmad[oa]"
    r"|aprovad[oa]|reprovad[oa]|concluinte|formando|recebid[oa]|admitid[oa]|nov[oa]|novat[oa]"
    r"|veteran[oa]|matricula ativa|active|enroll?ed|current|registered|invited"
)
_FINISHED = re.compile(r"concluid[oa]|formad[oa]|egress[oa]|encerrad[oa]|graduated|concluded|completed")
_CAME_FROM = re.compile(
    r"\b(transferid[oa]|remanejad[oa]) d[aeo]\b(?! (turma|escola|turno|sala)$)|transferred (from|in)|recebid"
)
_ONLY_LEFT = re.compile(rf"(?:{_LEFT})s?\.?(?:[ ,-]+(?:em|para|on|to|\d).*| de (?:turma|escola|turno|sala))?")
_STAFF = re.compile(
    r"\b(prof|professor(a|es|as)?|docentes?|teachers?|instructors?|organi[sz]ers?|organizador(a|es)?|coorganizador|ta"
    r"|monitor(a|es)?|tutor(a|es)?|moderador|observer|observador|designer|owner|proprietario|manager|gerente|staff"
    r"|admin\w*|coordena\w+|diretor\w*|direcao|gestao|secretaria|funcionari[oa]s?|servidor(a|es)?)\b"
)
_STUDENTS = re.compile(r"\b(alun[oa]s?|estudantes?|discentes?|students?|colegas|classmates)\b")
_YES = ("sim", "s", "yes", "y", "true", "verdadeiro", "1", "x")
_NO = ("nao", "n", "no", "false", "falso", "0")


def is_present(status: str) -> bool:
    text = fold(status)
    if _CAME_FROM.search(text) or re.match(rf"({_PRESENT}) (por|apos|com)\b", text):
        return True
    return bool(re.match(rf"({_PRESENT})\b", text)) and not re.search(rf"\b({_LEFT})\b", text)


def has_left(status: str, header: str, *, others_are_present: bool) -> bool:
    """Whether a status says that the student is gone. "Concluído" does so only beside others who are "Cursando"."""
    text, key = fold(status), header_key(header)
    if re.fullmatch("ativ[oa]|active|matriculad[oa]|enroll?ed", key) and text in _NO:
        return True
    if re.fullmatch(_LEFT, key) and text in _YES:
        return True
    if re.match("(data|dt).+|.+date$", key):
        return any(map(str.isdigit, text))
    if is_present(status):
        return False
    return bool(re.search(rf"\b({_LEFT})\b", text) or (others_are_present and _FINISHED.match(text)))


def is_known(status: str) -> bool:
    """Whether these words, under any header or none, are a status."""
    return says_only_left(status) or bool(re.fullmatch(_PRESENT, fold(status)))


def is_doubtful(status: str) -> bool:
    """Whether the status of a student who is imported deserves the teacher's eye."""
    return bool(status) and not is_present(status) and fold(status) not in (*_YES, *_NO)


def says_only_left(note: str) -> bool:
    """Whether a free note is just "transferida" or "saiu em 03/04". A longer one may be about anything."""
    return bool(_ONLY_LEFT.fullmatch(fold(note)))


def is_staff(role: str) -> bool:
    text = fold(role)
    return bool(_STAFF.search(text)) and not _STUDENTS.search(text)


def is_staff_heading(text: str) -> bool:
    return bool(re.fullmatch(r"(professores|docentes|teachers|monitores|tutores|staff)( \(\d+\))?", fold(text)))


def is_students_heading(text: str) -> bool:
    return bool(re.fullmatch(rf"{_STUDENTS.pattern}( de turma)?( \(\d+\))?", fold(text)))


def is_gone_heading(text: str) -> bool:
    return bool(re.fullmatch(r"(alunos )?(transferidos|remanejados|desistentes|evadidos|inativos):?", fold(text)))
