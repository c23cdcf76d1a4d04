"""The pages and their static files."""

import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from cardhall.support.templates import render

STATIC = Path(__file__).parent.parent / "static"
_POLICY = (
    "default-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # so no text can be parsed as markup, even by mistake
)
HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # a private table's address is its secret
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old modules with new
}
_TABLE_STYLES = ("room", "plain")


class _Page(NamedTuple):
    name: str
    title: str
    styles: tuple[str, ...]


_PAGES = {
    "/": _Page("lobby", "Lobby", ("lobby",)),
    "/calculator": _Page("calculator", "Calculator", ("calculator",)),
    "/preflop": _Page("preflop", "Preflop", ("calculator", "solver")),
    "/solver": _Page("solver", "Solver", ("calculator", "solver")),
    "/replay": _Page("replay", "Replay", (*_TABLE_STYLES, "replay")),
    "/table/{table_id}": _Page("table", "Table", (*_TABLE_STYLES, "table")),
}


def install(app: FastAPI) -> None:
    # Windows takes these from its registry, where other programs often leave wrong ones.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css"}.items():
        mimetypes.add_type(kind, suffix)
    mimetypes.add_type("image/svg+xml", ".svg")
    for path, page in _PAGES.items():
        html = render("net/server/static/pages/shell.html", page=page, pages=_PAGES)
        app.add_route(path, _serving(html), include_in_schema=False)
    app.mount("/static", Files(directory=STATIC))


class Files(StaticFiles):
    """A folder's files, served with the pages' headers."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(HEADERS)
        return response


def _serving(html: str) -> Callable[[Request], Awaitable[Response]]:
    async def serve(request: Request) -> Response:
        return HTMLResponse(html, headers=HEADERS)

    return serve
