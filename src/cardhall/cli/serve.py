"""`cardhall serve`."""

import contextlib
from typing import Annotated

import typer

from cardhall.cli.common import Host, Port
from cardhall.cli.network import DEFAULT_STORE, Origins, Password, StoreFile
from cardhall.support.sockets import LOOPBACK, address_to_share, listen


def command(
    game_names: Annotated[
        list[str] | None,
        typer.Argument(metavar="GAME", help="Offer only these games or files."),
    ] = None,
    host: Host = LOOPBACK,
    port: Port = 8000,
    store: StoreFile = DEFAULT_STORE,
    games: Annotated[
        list[str] | None,
        typer.Option("--game", metavar="GAME", help="The same, as a flag; repeatable."),
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="SPEC", help="Offer only this bot; repeatable."),
    ] = None,
    password: Password = None,
    origins: Origins = None,
    solve_seconds: Annotated[
        int, typer.Option(metavar="N", min=1, help="The CPU time of one solve on the site.")
    ] = 20,
    solve_memory: Annotated[
        int, typer.Option(metavar="MB", min=1, help="Its memory. Twice this is kept in all.")
    ] = 300,
    open_browser: Annotated[
        bool, typer.Option("--open", help="Open the lobby in a browser.")
    ] = False,
) -> None:
    """Run a lobby, where people and bots play any game."""
    with listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        import threading
        import webbrowser

        from cardhall.core.catalog import GAMES
        from cardhall.net.server.game_catalog import GameCatalog
        from cardhall.net.server.limits import Limits
        from cardhall.net.server.lobby import Lobby
        from cardhall.net.server.store import Store
        from cardhall.net.server.transport.running import Server, tune_for_serving

        url = f"http://{address_to_share(listener)}"

        def ready() -> None:
            tune_for_serving()
            print(f"Cardhall is serving at {url}", flush=True)
            if open_browser:  # some browsers' launchers wait until the window closes
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

        catalog = GameCatalog([*(game_names or ()), *(games or ())] or GAMES, bots or ())
        limits = Limits(solve_seconds=solve_seconds, solve_bytes=solve_memory * 10**6)
        lobby = Lobby(catalog=catalog, store=Store(store), limits=limits, password=password)
        Server(lobby, listener, origins=origins or (), on_ready=ready).run_until_stopped()
