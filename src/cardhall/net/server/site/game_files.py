"""The files of each game's table, from the folder that its `GameSpec` names."""

from pathlib import Path, PurePosixPath

from fastapi import FastAPI, Request, Response

from cardhall.core.catalog import built_in_specs
from cardhall.net.server.game_catalog import GameCatalog
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.site.pages import HEADERS, Files
from cardhall.poker_table.spec import FELT
from cardhall.support.errors import quoted

# A game's folder may also hold its source, or the server's store with every hidden card.
_SERVED = {".js", ".css", ".svg", ".png", ".jpg", ".webp", ".woff2"}
# The pages ask for these of every game.
_EMPTY_IF_ABSENT = {"table.js": "text/javascript", "table.css": "text/css"}


def install(app: FastAPI, catalog: GameCatalog) -> None:
    async def of_offered_game(request: Request) -> Response:
        game = catalog.offered(request.path_params["game"])
        return await _file(request, game.spec.browser_table if game else None)

    async def of_built_in_game(request: Request) -> Response:
        """For an uploaded hand, whose game this server may not offer."""
        spec = built_in_specs().get(request.path_params["game"])
        return await _file(request, spec.browser_table if spec else None)

    async def of_felt(request: Request) -> Response:
        return await _file(request, FELT)

    app.add_route("/static/poker/{file:path}", of_felt, include_in_schema=False)
    for prefix, serve in (("", of_offered_game), ("/static", of_built_in_game)):
        app.add_route(prefix + "/games/{game}/{file:path}", serve, include_in_schema=False)


async def _file(request: Request, folder: Path | None) -> Response:
    name = request.path_params["file"]
    if name in _EMPTY_IF_ABSENT and not (folder and Path(folder, name).is_file()):
        return Response(media_type=_EMPTY_IF_ABSENT[name], headers=HEADERS)
    path = PurePosixPath(name)
    if folder is None or not (path.suffix in _SERVED or path.stem == "example"):
        raise Refusal("not_found", f"this game's table has no file {quoted(name)}")
    return await Files(directory=folder, check_dir=False).get_response(name, request.scope)
