"""What the stand-ins for a model's server share: a script of answers, served on loopback to the real SDK.

One scripted item answers one request for a reply. An item is a string, a `Reply`, an `Error`, a `Raw`, or a function
from the `Request` to one of those. With the script empty, `default` answers; with no default, an HTTP 400.
"""

import contextlib
import itertools
import json
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict[str, str]  # lower-case names
    body: dict
    at: float  # time.monotonic()
    left: threading.Event = field(default_factory=threading.Event)  # the client hung up before the reply ended


@dataclass
class Error:
    """An HTTP error. As `Reply(fault=Error(...))`, an error inside a stream that began well."""

    status: int = 500
    message: str = "Injected error."
    code: str | None = None  # by default, the one that the service gives with that status
    details: list = field(default_factory=list)
    headers: dict = field(default_factory=dict)
    rpc_shape: bool = False  # the older shape of Google's errors, which has `details`

    @classmethod
    def rate_limit(cls, seconds=30, daily=False):
        message = f"You exceeded your current quota. Please retry in {seconds}s."
        return cls(429, message, "quota_exceeded" if daily else "rate_limit_exceeded")

    @classmethod
    def bad_key(cls):
        """Google's HTTP 400. The other form is `Error(401)`."""
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
        return cls(400, "API key not valid. Please pass a valid API key.", details=details, rpc_shape=True)


@dataclass
class Reply:
    text: str = ""
    chunk_size: int = 16  # characters in each event
    delay: float = 0.0  # seconds before each event
    first_delay: float = 0.0  # seconds before the headers
    thought: str = ""
    finish: str = "STOP"  # or "MAX_TOKENS", or a reason for a block, such as "SAFETY"
    blocked: str | None = None  # the prompt itself is blocked, for this reason
    usage: tuple[int, int, int] | None = (10, 5, 3)  # tokens of input, output and thought
    fault: Error | str | None = None  # or "drop", "eof", "stall", or "endless": the last event is sent for ever
    fault_after: int = 1  # events with text before the fault
    split_bytes: int = 0  # write the stream in pieces of this many bytes

    @property
    def block(self):
        return self.blocked or (None if self.finish in ("STOP", "MAX_TOKENS") else self.finish)


@dataclass
class Raw:
    """Any bytes at all: a Wi-Fi login page, a malformed event."""

    body: bytes
    status: int = 200
    content_type: str = "text/event-stream"
    headers: dict = field(default_factory=dict)
    endless: bool = False  # the body is repeated for ever


def pieces(whole, size):
    return [whole[start : start + size] for start in range(0, len(whole), size)]


class FakeServer:
    """A subclass gives its service's routes and shapes: `route`, `events`, `frame`, `last_frame`, `error_body`."""

    base_path = ""

    def __init__(self, *script, default=None, embed=None, port=0):
        self.requests: list[Request] = []
        self.script = deque(script)
        self.default = default
        self.embed = embed  # a function from texts to their vectors, or to an `Error`
        self.embedded_texts: list[str] = []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.base_path}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def push(self, *items):
        self.script.extend(items)

    def next_item(self, request):
        self.requests.append(request)
        try:
            item = self.script.popleft()
        except IndexError:
            item = self.default or Error(400, "The stand-in's script is empty.")
        item = item(request) if callable(item) else item
        return Reply(item) if isinstance(item, str) else item

    def vectors(self, texts):
        self.embedded_texts += texts
        return self.embed(texts) if self.embed else Error(404, "The model was not found.")

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        self.fake = self.server.fake
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, time.monotonic())
        try:
            self._send(self.fake.route(request) or Raw(b"404 page not found", 404, "text/plain"), request)
        except ConnectionError:
            self.close_connection = True
            request.left.set()

    def _send(self, item, request):
        match item:
            case dict():
                self._send(Raw(json.dumps(item).encode(), 200, "application/json"), request)
            case Error():
                body = json.dumps(self.fake.error_body(item)).encode()
                self._send(Raw(body, item.status, "application/json", item.headers), request)
            case Raw():
                self._begin(item.status, {"Content-Type": item.content_type, **item.headers})
                self._write(item.body)
                while item.endless and not self.fake.closing.is_set():
                    self._write(item.body)
                self._end()
            case Reply():
                self.fake.closing.wait(item.first_delay)
                self._begin(200, {"Content-Type": "text/event-stream"})
                self._stream(item, list(self.fake.events(item, request)))

    def _stream(self, reply, events):
        """`events` are pairs of whether one has text and the event. The last is the one that ends the reply."""
        if reply.fault:
            with_text = [count for count, (has_text, _) in enumerate(events, 1) if has_text]
            cut = [0, *with_text][reply.fault_after] if reply.fault_after <= len(with_text) else -1
            events = events[:cut]
        for _, event in itertools.chain(events, itertools.cycle(events[-1:] if reply.fault == "endless" else ())):
            if self.fake.closing.wait(reply.delay):
                break
            self._write(self.fake.frame(event).encode(), reply.split_bytes)
        match reply.fault:
            case "stall" | "drop":
                self.fake.closing.wait(None if reply.fault == "stall" else 0)
                self.close_connection = True
                return
            case Error():
                self._write(self.fake.frame(reply.fault).encode())
            case None:
                self._write(self.fake.last_frame.encode())
        self._end()

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in {"Transfer-Encoding": "chunked", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _write(self, data, size=0):
        for piece in pieces(data, size or len(data) or 1):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def _end(self):
        self.wfile.write(b"0\r\n\r\n")
