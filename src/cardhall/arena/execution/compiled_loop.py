"""Playing a block without leaving compiled code, when every bot is compiled."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.arena.stats.intervals import Floats
from cardhall.bots.generic.network import NetworkBot
from cardhall.bots.turns import MAX_ACTIONS
from cardhall.core.compiled import engine
from cardhall.core.compiled.policy import CompiledBot, policy_address, policy_move
from cardhall.core.compiled.rules import MAX_SEATS, OVER
from cardhall.core.game import Game
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import STREAM, stream
from cardhall.search.learning import network as net
from cardhall.search.learning.declared import own_notes
from cardhall.search.learning.notes import count_events, start_counting

_GREEDY, _MIXED = range(2)  # in place of a policy's address, for a network


def has_policy(bot: object) -> bool:
    return getattr(type(bot), "act", None) is CompiledBot.act and not hasattr(bot, "observe")


def is_compiled(bot: object) -> bool:
    """Whether `play_compiled` can seat it."""
    return has_policy(bot) or type(bot) is NetworkBot


def _address(bot: Any, game: Game) -> int:
    if has_policy(bot):
        return policy_address(bot.policy, game.rules)
    return _MIXED if bot.network.mixed else _GREEDY


def _networks(game: Game, bots: Sequence[Any]) -> tuple[Any, Record] | None:
    """Weights by player, and their scratch. Without any, none of their code is compiled."""
    found = {at: bot.network.weights for at, bot in enumerate(bots) if not has_policy(bot)}
    if not found:
        return None
    filler = next(iter(found.values()))
    return tuple(found.get(player, filler) for player in range(MAX_SEATS)), own_notes(game)[0]


def play_compiled(
    game: Game, bots: Sequence[Sequence[Any]], seating: NDArray[np.int64], seed: int, first: int
) -> Floats | None:
    """Payoffs by deal and player, over all rotations. None if a hand ran too long.

    `bots` is by rotation and player. They are left as they were.
    """
    addresses = np.array([[_address(bot, game) for bot in row] for row in bots])
    states = bytearray().join(bot.stream for row in bots for bot in row)
    streams = np.frombuffer(states, STREAM).reshape(addresses.shape)
    payoffs = np.zeros((len(seating), game.seats))
    deals, networks = stream(seed, "deals"), _networks(game, bots[0])
    ended = _play(game.template, deals, first, seating, addresses, streams, networks, payoffs)
    return payoffs if ended else None


@compiled
def _play(
    template: Record,
    deals: Record,
    first: int,
    seating: NDArray[np.int64],
    addresses: NDArray[np.int64],
    streams: NDArray[Any],
    networks: Any,
    payoffs: Floats,
) -> bool:
    dealt = engine.blank_like(template)
    state = engine.blank_like(template)
    position = engine.blank_like(template)
    for row in range(len(seating)):
        engine.copy_position(template, dealt)
        engine.shuffle_deal(dealt, deals, first + row)
        engine.begin(dealt)
        for rotation in range(seating.shape[1]):
            engine.copy_position(dealt, state)
            players, actions = seating[row, rotation], 0
            if networks is not None:
                start_counting(networks[1], dealt.events, dealt.event_count)
            while state.turn != OVER:
                # Unsigned, so that Numba leaves out its handling of negative indices.
                seat = np.uint64(state.turn)
                if actions == MAX_ACTIONS or seat >= len(players):
                    return False
                player = np.uint64(players[seat])
                address, rng = addresses[rotation, player], streams[rotation, player]
                if networks is None:
                    engine.apply(state, policy_move(state, position, address, rng))
                else:
                    _move(state, position, address, rng, networks[0][player], networks[1])
                actions += 1
            for place in range(len(players)):
                payoffs[row, players[place]] += state.payoffs[place]
    return True


@compiled(_nrt=False)
def _move(
    state: Record, position: Record, address: int, rng: Record, weights: Any, notes: Record
) -> None:
    """At a table with a network, which is told of the public events."""
    if address > _MIXED:
        action = policy_move(state, position, address, rng)
    else:
        count = net.score_moves(state, position, weights, notes)
        action = position.moves[net.choose_move(notes, count, address == _MIXED, rng)]
    engine.apply(state, action)
    count_events(notes, state.events, state.event_count)
