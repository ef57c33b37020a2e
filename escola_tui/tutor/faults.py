"""Everything that can go wrong with a model, sorted into the few cases that call for different advice."""

import math
import re
from collections.abc import Mapping
from enum import Enum

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection
from escola_tui.base.text import one_line
from escola_tui.tutor.connection import is_loopback, service
from escola_tui.tutor.keys import VARIABLES, key_variable, redact


class Cause(Enum):
    """The values are keys of the catalogue."""

    NO_KEY = "tutor.no_key"
    KEY_MALFORMED = "tutor.key_malformed"
    KEY_REFUSED = "tutor.key_refused"
    FORBIDDEN = "tutor.forbidden"
    UNKNOWN_MODEL = "tutor.unknown_model"
    MODEL_NOT_PULLED = "tutor.model_not_pulled"
    WRONG_ADDRESS = "tutor.wrong_address"
    QUOTA = "tutor.quota"
    RATE_LIMIT = "tutor.rate_limit"
    BUSY = "tutor.busy"
    NO_MEMORY = "tutor.no_memory"
    SAFETY = "tutor.safety"
    TOO_LONG = "tutor.too_long"
    REFUSED = "tutor.refused"
    OFFLINE = "tutor.offline"
    NOT_RUNNING = "tutor.not_running"
    CERTIFICATE = "tutor.certificate"
    LOGIN_PAGE = "tutor.login_page"
    SILENT = "tutor.silent"
    ENDLESS = "tutor.endless"
    CUT_OFF = "tutor.cut_off"
    GARBLED = "tutor.garbled"
    ONLY_THOUGHT = "tutor.only_thought"
    BROKEN_SETUP = "tutor.broken_setup"


_PASSING = {Cause.RATE_LIMIT, Cause.BUSY, Cause.OFFLINE, Cause.CUT_OFF}
_MAX_DETAIL = 160

# Servers agree on little but words. The first row whose pattern is in the error's text decides.
_WORDS = (
    (r"api_key_invalid|invalid_api_key|api key (not valid|expired)|authentication|unauthenticated", Cause.KEY_REFUSED),
    (r"quota_exceeded|insufficient_quota|per ?day|daily", Cause.QUOTA),
    (r"rate_limit|resource_exhausted", Cause.RATE_LIMIT),
    (r"safety|prohibited_content|blocklist|recitation|\bspii\b|content_(filter|policy)|\bblocked:", Cause.SAFETY),
    (r"context[_ ](length|size|window)|token count.{0,40}exceeds", Cause.TOO_LONG),
    (r"more system memory|out of memory", Cause.NO_MEMORY),
    (r"model_not_found|\bmodels?\b.{0,120}(not found|not exist|no longer)", Cause.UNKNOWN_MODEL),
    (r"permission_denied|location is not supported", Cause.FORBIDDEN),
)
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
_WAIT = re.compile(r"(?:retrydelay\W+|(?:retry|try again) in )(\d{1,9}(?:\.\d+)?) ?s")


class TutorFault(EscolaError):
    """A failure to get a reply, as one sentence on what happened and what to do. It never holds a key."""

    def __init__(self, cause: Cause, connection: Connection, detail: str = "", wait: float | None = None) -> None:
        super().__init__(
            cause.value,
            service=service(connection),
            model=redact(connection.model),
            variable=key_variable(connection.provider) or "".join(VARIABLES[connection.provider][-1:]),
            detail=redact(one_line(detail))[:_MAX_DETAIL],
        )
        self.cause = cause
        self.wait = wait  # seconds, if the server asked for a pause

    @property
    def may_pass(self) -> bool:
        """Whether the very same request can succeed in a moment."""
        return self.cause in _PASSING


def refusal(
    connection: Connection, status: int | None, body: object, headers: Mapping[str, str] | None = None
) -> TutorFault:
    """The fault in a server's answer. An error inside a stream has no `status`."""
    text = str(body)[:4000].lower()
    cause = _cause(status, text)
    if cause is Cause.UNKNOWN_MODEL and connection.provider == "openai":
        cause = Cause.MODEL_NOT_PULLED
    elif cause is Cause.WRONG_ADDRESS and connection.provider == "gemini" and not connection.base_url:
        cause = Cause.UNKNOWN_MODEL
    return TutorFault(cause, connection, _message(body) or f"HTTP {status}", _wait(text, headers or {}))


def breakdown(connection: Connection, error: BaseException) -> TutorFault:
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
    elif kinds & {"ConnectError", "ConnectTimeout", "ProxyError"}:
        cause = Cause.NOT_RUNNING if is_loopback(connection) else Cause.OFFLINE
    elif kinds & {"TimeoutException", "TimeoutError"}:
        cause = Cause.SILENT
    elif kinds & {"TransportError", "OSError"}:
        cause = Cause.CUT_OFF
    else:
        cause = Cause.GARBLED
    return TutorFault(cause, connection)


def _cause(status: int | None, text: str) -> Cause:
    is_page = re.search(r"<(!doctype|html|head|body|meta)\b", text) is not None
    if status is not None and status < 400:
        return Cause.LOGIN_PAGE if is_page or status >= 300 else Cause.GARBLED
    if is_page and status in (401, 403):
        return Cause.LOGIN_PAGE
    if not is_page and (worded := next((cause for words, cause in _WORDS if re.search(words, text)), None)):
        return worded
    if status is None:
        return Cause.REFUSED if "invalid_" in text else Cause.BUSY
    return _STATUSES.get(status, Cause.BUSY if status >= 500 else Cause.REFUSED)


def _message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner} | [inner, *_]:
            return _message(inner)
        case str() if "<" not in body:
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
