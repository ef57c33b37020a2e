"""Everything that can go wrong with a model, sorted into the few cases that call for different advice."""

import math
import re
from collections.abc import Mapping
from enum import Enum

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection
from escola_tui.base.text import one_line
from escola_tui.tutor.connection import is_local, is_loopback, service
from escola_tui.tutor.keys import key_variable, redact, suggested_variable


class Cause(Enum):
    """The values are keys of the catalogue."""

    NO_KEY = "tutor.no_key"
    KEY_MALFORMED = "tutor.key_malformed"
    KEY_REFUSED = "tutor.key_refused"
    KEYRING_LOCKED = "tutor.keyring_locked"
    FORBIDDEN = "tutor.forbidden"
    UNKNOWN_MODEL = "tutor.unknown_model"
    MODEL_NOT_PULLED = "tutor.model_not_pulled"
    WRONG_ADDRESS = "tutor.wrong_address"
    QUOTA = "tutor.quota"
    NO_FREE_QUOTA = "tutor.no_free_quota"
    RATE_LIMIT = "tutor.rate_limit"
    BUSY = "tutor.busy"
    SERVER_ERROR = "tutor.server_error"
    LOADING = "tutor.loading"
    MODEL_FAILED = "tutor.model_failed"
    NO_MEMORY = "tutor.no_memory"
    SAFETY = "tutor.safety"
    TOO_LONG = "tutor.too_long"
    REFUSED = "tutor.refused"
    OFFLINE = "tutor.offline"
    NOT_RUNNING = "tutor.not_running"
    LAB_UNREACHABLE = "tutor.lab_unreachable"
    PROXY_FAILED = "tutor.proxy_failed"
    CERTIFICATE = "tutor.certificate"
    LOGIN_PAGE = "tutor.login_page"
    NEVER_STARTED = "tutor.never_started"
    SILENT = "tutor.silent"
    ENDLESS = "tutor.endless"
    CUT_OFF = "tutor.cut_off"
    GARBLED = "tutor.garbled"
    ONLY_THOUGHT = "tutor.only_thought"
    BROKEN_SETUP = "tutor.broken_setup"


# How often the very same request is worth sending again. A local server's unexplained error seldom passes.
_RETRIES = {Cause.RATE_LIMIT: 3, Cause.BUSY: 3, Cause.OFFLINE: 3, Cause.CUT_OFF: 3, Cause.SERVER_ERROR: 1}
_MAX_DETAIL = 160

# Servers agree on little but words. The first row whose pattern is in the error's text decides.
_WORDS = (
    (r"api_key_invalid|invalid_api_key|api key (not valid|expired)|authentication|unauthenticated", Cause.KEY_REFUSED),
    (r"\blimit: ?0(?![.,]?\d)|quota_?(limit_)?value\W+0\W", Cause.NO_FREE_QUOTA),
    (r"quota_exceeded|insufficient[_ ](quota|credit|balance)|payment[_ ]required|per ?day|daily", Cause.QUOTA),
    (r"rate_limit|resource_exhausted", Cause.RATE_LIMIT),
    (
        r"safety|prohibited_content|blocklist|recitation|\bspii\b|content_(filter|policy|blocked)|\bblocked:",
        Cause.SAFETY,
    ),
    (r"context[_ ](length|size|window)|token count.{0,40}exceeds", Cause.TOO_LONG),
    (r"out.?of.?(\w+ ?)?memory|(more|enough|insufficient) (\w+ )?(memory|system resources)", Cause.NO_MEMORY),
    (r"(failed|unable|cannot|could not) (to )?allocate|bad_alloc|malloc failed|memory layout|\boom\b", Cause.NO_MEMORY),
    (r"permission_denied|failed_precondition|location is not supported", Cause.FORBIDDEN),
    (r"(error|fail\w*|unable|cannot|could not) (to |while )?(load|start|initiali[sz]e)", Cause.MODEL_FAILED),
    (r"(runner|llama.server).{0,40}(terminated|stopped|exited|no longer|to start)|exit status", Cause.MODEL_FAILED),
    (r"\b(ggml_|tensor |cuda error|rocm error)|model architecture|invalid file", Cause.MODEL_FAILED),
    (r"not supported by your version|does not support (chat|generate)", Cause.MODEL_FAILED),
    (r"model_not_found|\bmodels?\b.{0,120}(not found|not exist|no longer)", Cause.UNKNOWN_MODEL),
    (r"loading model|model.{0,60} is (currently |still )?loading", Cause.LOADING),
)
# Codes of an error that are too common as words to be looked for in its text.
_CODES = {"language": Cause.SAFETY, "blocked": Cause.SAFETY, "not_found": Cause.UNKNOWN_MODEL}
_PASSING_WORDS = re.compile(
    r"busy|overload|capacity|try again|retry|temporar|unavailable|internal|time.?out|deadline|aborted|cancel"
)
_GENERAL_CODES = ("", "api_error", "server_error", "error", "unknown")
_STATUSES = {
    401: Cause.KEY_REFUSED,
    402: Cause.QUOTA,
    403: Cause.FORBIDDEN,
    404: Cause.WRONG_ADDRESS,
    405: Cause.WRONG_ADDRESS,
    407: Cause.LOGIN_PAGE,
    408: Cause.BUSY,
    413: Cause.TOO_LONG,
    429: Cause.RATE_LIMIT,
    501: Cause.REFUSED,
    511: Cause.LOGIN_PAGE,
}
_PAGE = re.compile(r"<(!doctype|html|head|body|meta|h1|title)\b", re.IGNORECASE)
_WAIT = re.compile(r"(?:retrydelay\W+|(?:retry|try again) in )(\d{1,9}(?:\.\d+)?) ?s")


class TutorFault(EscolaError):
    """A failure to get a reply, as one sentence on what happened and what to do. It never holds a key."""

    def __init__(self, cause: Cause, connection: Connection, detail: str = "", wait: float | None = None) -> None:
        super().__init__(
            cause.value,
            service=service(connection),
            model=redact(connection.model),
            variable=key_variable(connection.provider) or suggested_variable(connection.provider),
            detail=redact(one_line(detail))[:_MAX_DETAIL] or "?",
        )
        self.cause = cause
        self.wait = wait  # seconds, if the server asked for a pause

    @property
    def retries(self) -> int:
        """How many times the very same request is worth sending again."""
        return _RETRIES.get(self.cause, 0)


def fault_in_answer(
    connection: Connection, status: int | None, body: object, headers: Mapping[str, str] | None = None
) -> TutorFault:
    """The fault in a server's answer. An error inside a stream has no `status`."""
    text = str(body)[:4000].lower()
    code = _code(body)
    if status is None and re.fullmatch(r"[45]\d\d", code):
        status = int(code)
    cause = _cause(status, code, text)
    is_unexplained = cause is Cause.BUSY and status in (500, None) and not _PASSING_WORDS.search(text)
    if is_unexplained and connection.provider == "openai" and is_local(connection):
        cause = Cause.SERVER_ERROR
    elif cause is Cause.UNKNOWN_MODEL and connection.provider == "openai":
        cause = Cause.MODEL_NOT_PULLED
    elif cause is Cause.WRONG_ADDRESS and connection.provider == "gemini" and not connection.base_url:
        cause = Cause.UNKNOWN_MODEL
    detail = _message(body) or (f"HTTP {status}" if status else code)
    return TutorFault(cause, connection, detail, _wait(text, headers or {}))


def fault_in_exception(connection: Connection, error: BaseException) -> TutorFault:
    """The fault behind an exception that carries no answer of the server."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        if isinstance(link, TutorFault):
            return TutorFault(link.cause, connection)
        chain.append(link)
        link = link.__cause__ or link.__context__
    # By name, because each SDK brings its own classes and this module may import neither.
    kinds = {kind.__name__ for link in chain for kind in type(link).__mro__}
    if "SSLCertVerificationError" in kinds:
        cause = Cause.CERTIFICATE
    elif "ConnectError" in kinds and "SSLError" in kinds:
        cause = Cause.WRONG_ADDRESS
    elif "ProxyError" in kinds:
        cause = Cause.PROXY_FAILED
    elif kinds & {"ConnectError", "ConnectTimeout"}:
        cause = _unreachable(connection)
    elif kinds & {"TimeoutException", "TimeoutError"}:
        cause = Cause.SILENT
    elif kinds & {"TransportError", "OSError"}:
        cause = Cause.CUT_OFF
    else:
        cause = Cause.GARBLED
    return TutorFault(cause, connection)


def _unreachable(connection: Connection) -> Cause:
    if is_loopback(connection):
        return Cause.NOT_RUNNING
    return Cause.LAB_UNREACHABLE if is_local(connection) else Cause.OFFLINE


def _cause(status: int | None, code: str, text: str) -> Cause:
    is_page = _PAGE.search(text) is not None
    if status is not None and status < 400:
        return Cause.LOGIN_PAGE if is_page or status >= 300 else Cause.GARBLED
    if is_page and status in (401, 403):
        return Cause.LOGIN_PAGE
    if not is_page and (worded := next((cause for words, cause in _WORDS if re.search(words, text)), None)):
        return worded
    if code in _CODES and status != 404:  # A 404 that names no model is about the address.
        return _CODES[code]
    if status is None:
        may_pass = code in _GENERAL_CODES or _PASSING_WORDS.search(text)
        return Cause.BUSY if may_pass and "invalid_" not in text else Cause.REFUSED
    return _STATUSES.get(status, Cause.BUSY if status >= 500 else Cause.REFUSED)


def _code(body: object) -> str:
    match body:
        case {"code": str() | int() as code}:
            return str(code).lower()
        case {"error": inner} | [inner, *_]:
            return _code(inner)
    return ""


def _message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner} | {"detail": inner} | [inner, *_]:
            return _message(inner)
        case str() if not _PAGE.search(body):
            return body
    return ""


def _wait(text: str, headers: Mapping[str, str]) -> float | None:
    if asked := headers.get("retry-after", "").strip():
        try:
            seconds = float(asked)
        except ValueError:
            return _seconds_until(asked)
        return None if math.isnan(seconds) else seconds
    return float(found[1]) if (found := _WAIT.search(text)) else None


def _seconds_until(date: str) -> float | None:
    import time
    from email.utils import parsedate_to_datetime

    try:
        return parsedate_to_datetime(date).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
