"""How strong hold'em's `best` is.

    python benchmarks/strength_holdem.py [PART...] [--tables 10,6s] [--scale 1] [--seed 1]

The parts are rival, others, loose, panel, prizes, policy and response. A table is a heads-up
depth in big blinds, or a number of seats with an s. `--scale` multiplies the deals.

To compare with another release, run `loose --keep FOLDER` with its Python and then with this one,
and give `rival` its bot by `holdem_cmd_bot.py`.
"""

import argparse
import functools
import itertools
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from holdem_matches import Act, heads_up, one_against_all
from holdem_panel import LOOSE, Player, acting, describe, search

import cardhall
from cardhall.analysis.exploit import exploit

TABLES = "10,20,50,100,300,3s,6s,9s"
DUEL_BOARDS = GAMES = 1000
SEARCH_HANDS = 2000  # in each round of the search for an exploiter


def table_game(table: str, **options: object) -> cardhall.Game:
    if table.endswith("s"):
        return cardhall.game("holdem", seats=int(table[:-1]), **options)
    return cardhall.game("holdem", stack=2 * int(table), **options)


def show(name: str, results: Callable[[], np.ndarray]) -> np.ndarray:
    """A row of `best`'s winnings in bb/100."""
    start, won = time.process_time(), results()
    error = 1.96 * won.std(ddof=1) / np.sqrt(len(won))
    interval = f"{won.mean() - error:+.1f} to {won.mean() + error:+.1f}"
    seconds = time.process_time() - start
    print(
        f"| {name} | {len(won):,} deals | {won.mean():+.1f} | {interval} | {seconds:.0f} s |",
        flush=True,
    )
    return won


def rival_wins(game: cardhall.Game, act: Act, spec: str, deals: int, seed: int) -> np.ndarray:
    """What one seat wins, with `spec` in all the others."""
    bot = cardhall.bot(spec, game=game, seed=seed)
    if game.seats == 2:
        return heads_up(game, act, bot, deals, seed)
    return one_against_all(game, act, bot, deals, seed)


def deals_for(game: cardhall.Game, hands: float) -> int:
    return max(round(hands / game.seats), 2)


def against(game: cardhall.Game, rival: str, given: argparse.Namespace) -> np.ndarray:
    """What `best` wins in one seat, with `rival` in all the others."""
    deals, seed = deals_for(game, given.hands * given.scale), given.seed
    act = cardhall.bot(rival, game=game, seed=seed).act
    if game.seats == 2:
        return -rival_wins(game, act, given.bot, deals, seed)
    bot = cardhall.bot(given.bot, game=game, seed=seed)
    return one_against_all(game, act, bot, deals, seed, bot_alone=True)


def duelling(game: cardhall.Game, rival: str, given: argparse.Namespace) -> np.ndarray:
    """The same heads-up, with far less luck, if `rival` gives its probabilities for every hand."""
    from holdem_duel import duel  # an earlier release cannot import it

    bots = (cardhall.bot(spec, game=game) for spec in (given.bot, rival))
    return duel(game, *bots, round(DUEL_BOARDS * given.scale), given.seed)


def rival(given: argparse.Namespace) -> None:
    for table in given.tables:
        show(
            f"rival, {table}",
            functools.partial(against, table_game(table), given.rival, given),
        )


def prizes(given: argparse.Namespace) -> None:
    """In % of the pool, a game: its lead over itself when it is not told the prizes."""
    from holdem_sit_and_gos import SEATS, prize_leads  # an earlier release has no prizes

    bot = cardhall.bot(given.bot, game=table_game(f"{SEATS}s"), seed=given.seed)
    show("prizes", lambda: prize_leads(bot, round(GAMES * given.scale), given.seed))


def others(given: argparse.Namespace) -> None:
    for table, options in (
        ("20", {"ante": 1}),
        ("100", {"betting": "pot-limit"}),
        ("100", {"betting": "limit"}),
        ("6s", {"betting": "limit"}),
    ):
        game = table_game(table, **options)
        show(f"equity, {table}, {options}", functools.partial(against, game, "equity", given))


def loose(given: argparse.Namespace) -> None:
    """One `best` at a table of loose players. With `--keep`, its lead over the run kept there."""
    for table, player in itertools.product(given.tables, LOOSE):
        game, name = table_game(table), f"{player.family}, {table}"
        deals, bot = deals_for(game, given.hands * given.scale), cardhall.bot(given.bot, game=game)
        won = show(
            name,
            functools.partial(
                one_against_all, game, acting(player), bot, deals, given.seed, bot_alone=True
            ),
        )
        if given.keep:
            kept = Path(given.keep, f"{player.family}-{table}-{given.seed}-{deals}.npy")
            if kept.exists():
                show(
                    f"{name}, over the run kept", functools.partial(np.subtract, won, np.load(kept))
                )
            else:
                kept.parent.mkdir(exist_ok=True)
                np.save(kept, won)


def policy(given: argparse.Namespace) -> None:
    """Against another heads-up policy, such as an earlier release's."""
    if given.policy:
        show(given.policy, lambda: duelling(table_game("100"), f"policy:{given.policy}", given))


def panel(given: argparse.Namespace) -> None:
    """The search plays `best:effort=0`, which is far quicker, and then `best` meets its winner."""

    def wins(game: cardhall.Game, spec: str, bot: Player, deals: int, seed: int) -> np.ndarray:
        return rival_wins(game, acting(bot), spec, deals, seed)

    for table in given.tables:
        game = table_game(table)
        trial = functools.partial(wins, game, "best:effort=0")
        deals = deals_for(game, SEARCH_HANDS * given.scale)
        found = search(lambda *args, trial=trial: trial(*args).mean(), deals, given.seed)
        final = functools.partial(
            wins, game, given.bot, found, deals_for(game, given.hands * given.scale)
        )
        show(f"{table}, {describe(found)}", lambda final=final: -final(given.seed))


def response(given: argparse.Namespace) -> None:
    start, deals = time.process_time(), round(1500 * given.scale)
    print(exploit(table_game("100"), given.bot, deals=deals, seed=given.seed))
    print(f"{time.process_time() - start:.0f} s", flush=True)


if __name__ == "__main__":
    every = (rival, others, loose, panel, prizes, policy, response)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--tables", default=TABLES, type=lambda text: text.split(","))
    parser.add_argument("--scale", default=1.0, type=float)
    parser.add_argument("--hands", default=4000, type=int, help="of each match, before --scale")
    parser.add_argument("--seed", default=1, type=int)
    parser.add_argument("--bot", default="best")
    parser.add_argument("--rival", default="equity")
    parser.add_argument("--policy")
    parser.add_argument("--keep", help="a folder for the results at loose tables")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)
