"""The server's pages. Every link is relative, so a reverse proxy may put them under any path."""

import asyncio
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

import jinja2
import textual_serve
from aiohttp import web
from aiohttp.typedefs import Handler

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import LOCALES, Locale, Translator
from escola_tui.classroom.student.link import what_the_teacher_reads
from escola_tui.serving.guesses import GuessLimiter, TooManyGuesses
from escola_tui.serving.options import ServerOptions
from escola_tui.serving.seats import Seat, Seats
from escola_tui.serving.tab import size_within_limits
from escola_tui.serving.tabs import OpenTabs
from escola_tui.serving.visits import Visit, Visits

VISIT_COOKIE, LANGUAGE_COOKIE = "escola_visit", "escola_language"
_HERE = Path(__file__).parent
_MAX_FORM_BYTES = 4096
# Above the largest paste that Escola takes, so that the student is told by the app.
_MAX_MESSAGE_BYTES = 4 * 1024 * 1024
_HEADERS = {
    # The terminal writes styles into the page.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class WebSite:
    """Answers each request. A visitor reaches one student's work, by that student's code."""

    def __init__(self, options: ServerOptions, seats: Seats, slots_folder: Path) -> None:
        self._options, self._seats = options, seats
        self._visits = Visits(options.idle_minutes * 60)
        self._guesses = GuessLimiter()
        self.tabs = OpenTabs(options, self._visits, slots_folder)
        self._pages = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE / "pages"), autoescape=True)
        self._pages.globals["what_the_teacher_reads"] = what_the_teacher_reads

    def application(self) -> web.Application:
        app = web.Application(client_max_size=_MAX_FORM_BYTES, middlewares=[self._refuse_other_sites])
        app.on_response_prepare.append(_add_headers)
        app.router.add_get("/", self._front_page)
        app.router.add_post("/", self._sign_in)
        app.router.add_post("/sign-out", self._sign_out)
        app.router.add_get("/ws", self._websocket)
        app.router.add_get("/portfolio.zip", self._portfolio)
        app.router.add_get("/download/{key}", self._download, allow_head=False)
        app.router.add_static("/assets", _HERE / "assets")
        app.router.add_static("/terminal", Path(textual_serve.__file__).parent / "static")
        return app

    @web.middleware
    async def _refuse_other_sites(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A browser names the page that a form or a websocket came from, and that must be ours."""
        origin = request.headers.get("Origin")
        ours = {request.host.lower(), urlsplit(self._options.public_url).netloc.lower()} - {""}
        is_ours = origin is not None and origin.lower().partition("://")[2] in ours
        if not is_ours and (origin is not None or request.path == "/ws"):
            return self._notice(request, "serve.other_site", 403)
        return await handler(request)

    async def _front_page(self, request: web.Request) -> web.Response:
        visit = self._visit(request)
        if visit is None:
            response = self._page(request, "sign_in.html", has_left="left" in request.query)
        elif self.tabs.has_room_for(visit):
            response = self._page(request, "tab.html", seat=visit.seat)
        else:
            response = self._page(request, "full.html", 503, seat=visit.seat)
        if request.query.get("lang") in LOCALES:
            response.set_cookie(LANGUAGE_COOKIE, request.query["lang"], samesite="Strict", httponly=True)
        return response

    async def _sign_in(self, request: web.Request) -> web.Response:
        try:
            typed = str((await request.post()).get("code", ""))
        except (ValueError, LookupError):
            typed = ""
        try:
            seat = await self._open_seat(typed, request.remote or "")
        except EscolaError as error:
            status = 429 if isinstance(error, TooManyGuesses) else 403
            return self._page(request, "sign_in.html", status, problem=error.sentence(self._say(request)), typed=typed)
        if earlier := self._visit(request):
            await self.tabs.sign_out(earlier)
        response = web.Response(status=303, headers={"Location": "./"})
        addresses = (request.headers.get("Origin", ""), self._options.public_url)
        is_secure = request.secure or next(filter(None, addresses), "").startswith("https:")
        token = self._visits.begin(seat).token
        response.set_cookie(VISIT_COOKIE, token, httponly=True, samesite="Strict", secure=is_secure)
        return response

    async def _open_seat(self, typed: str, address: str) -> Seat:
        """A code that has been used here doesn't wait behind the guesses of whoever shares its address."""
        if self._seats.is_known(typed):
            return await asyncio.to_thread(self._seats.open, typed)
        async with self._guesses.turn(address):
            return await asyncio.to_thread(self._seats.open, typed)

    async def _sign_out(self, request: web.Request) -> web.Response:
        if visit := self._visit(request):
            await self.tabs.sign_out(visit)
        response = web.Response(status=303, headers={"Location": "./?left"})
        response.del_cookie(VISIT_COOKIE)
        return response

    async def _websocket(self, request: web.Request) -> web.StreamResponse:
        visit = self._visit(request)
        if visit is None or not await asyncio.to_thread(visit.seat.is_still_theirs):
            return self._notice(request, "serve.signed_out", 401)
        width, height = (request.query.get(name, "") for name in ("width", "height"))
        size = (int(width), int(height)) if re.fullmatch(r"[0-9]{1,5} [0-9]{1,5}", f"{width} {height}") else (80, 24)
        socket = web.WebSocketResponse(heartbeat=20, timeout=2, max_msg_size=_MAX_MESSAGE_BYTES)
        await socket.prepare(request)
        visit.note_activity()
        await self.tabs.serve(visit, socket, self._say(request).locale, size_within_limits(*size))
        return socket

    async def _portfolio(self, request: web.Request) -> web.Response:
        visit, say = self._visit(request), self._say(request)
        if visit is None:
            return self._notice(request, "serve.signed_out", 401)
        try:
            archive = await asyncio.to_thread(visit.seat.portfolio_zip, say)
        except EscolaError as error:
            return web.Response(status=409, text=error.sentence(say))
        return _attachment(archive, f"{say('serve.portfolio_file')}.zip")

    async def _download(self, request: web.Request) -> web.Response:
        visit, key, downloads = self._visit(request), request.match_info["key"], self.tabs.downloads
        try:
            download = await downloads.get_download_metadata(key)
        except KeyError:
            download = None
        if visit is None or download is None or download.app_service is not self.tabs.of(visit):
            return self._notice(request, "serve.no_download", 404)
        return _attachment(b"".join([chunk async for chunk in downloads.download(key)]), download.file_name)

    def _visit(self, request: web.Request) -> Visit | None:
        return self._visits.find(request.cookies.get(VISIT_COOKIE, ""))

    def _say(self, request: web.Request) -> Translator:
        """Speak the language that the student chose, else the first of their browser's that Escola has."""
        asked = [request.query.get("lang", ""), request.cookies.get(LANGUAGE_COOKIE, "")]
        asked += request.headers.get("Accept-Language", "").split(",")
        by_start: dict[str, Locale] = {locale[:2]: locale for locale in LOCALES}
        known = (by_start[start] for name in asked if (start := name.strip().lower()[:2]) in by_start)
        return Translator(next(known, self._options.locale))

    def _page(self, request: web.Request, name: str, status: int = 200, **values: object) -> web.Response:
        say = self._say(request)
        other = next(locale for locale in LOCALES if locale != say.locale)
        text = self._pages.get_template(name).render(say=say, other=Translator(other), **values)
        return web.Response(status=status, text=text, content_type="text/html")

    def _notice(self, request: web.Request, key: str, status: int) -> web.Response:
        return web.Response(status=status, text=self._say(request)(key))


def _attachment(content: bytes, name: str) -> web.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return web.Response(body=content, headers={"Content-Disposition": disposition})


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if not request.path.startswith(("/assets/", "/terminal/")):
        response.headers["Cache-Control"] = "no-store"  # The next student at this computer could press Back.
