"""Environments for reinforcement learning. All but `vector_env` need the `rl` extra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from cardhall.bots.interface import BotLike
from cardhall.core.game import Game
from cardhall.rl.agent import bot
from cardhall.rl.encodings import encoding
from cardhall.rl.vector import vector_env
from cardhall.support.errors import whole_number
from cardhall.support.extras import need

if TYPE_CHECKING:
    from gymnasium.vector import SyncVectorEnv

    from cardhall.rl.aec import TableEnv
    from cardhall.rl.single import SeatEnv

__all__ = ["bot", "encoding", "env", "gym_env", "gym_vector_env", "vector_env"]
_MAX_GYM_TABLES = 10_000


def env(
    game: str | Game,
    *,
    forgive: bool = False,
    render_mode: str | None = None,
    **options: Any,
) -> "TableEnv":
    """A PettingZoo AEC environment in which you play every seat.

    With `forgive`, an illegal action plays the game's safe action and sets `info["illegal"]`.
    """
    need("pettingzoo", extra="rl")
    from cardhall.rl.aec import TableEnv

    return TableEnv(encoding(game, **options), render_mode, forgive)


def gym_env(
    game: str | Game,
    bots: BotLike | Sequence[BotLike] = "random",
    *,
    seat: int | None = None,
    forgive: bool = False,
    render_mode: str | None = None,
    **options: Any,
) -> "SeatEnv":
    """A Gymnasium environment for one seat, a random one each hand unless `seat` is given.

    The bots sit from your left, and the last fills the table. With `forgive`, an illegal action
    plays the game's safe action and sets `info["illegal"]`.
    """
    need("gymnasium", extra="rl")
    from cardhall.rl.single import SeatEnv

    return SeatEnv(encoding(game, **options), bots, seat, forgive, render_mode)


def gym_vector_env(
    game: str | Game, n: int, bots: BotLike | Sequence[BotLike] = "random", **settings: Any
) -> "SyncVectorEnv":
    """`n` of `gym_env`, with its keywords. `action_space.sample()` keeps to each table's mask."""
    need("gymnasium", extra="rl")
    from gymnasium.vector import SyncVectorEnv

    count = whole_number("n", n, 1, _MAX_GYM_TABLES)
    tables: Any = SyncVectorEnv([lambda: gym_env(game, bots, **settings)] * count)
    tables.action_space.tables = [table.action_space for table in tables.envs]
    return cast(SyncVectorEnv, tables)
