"""A `logic(game_state)` function as an ordinary bot."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from cardhall.compat.poker_rl.cards import probabilities, texts
from cardhall.core.view import View
from cardhall.games.holdem.view import HoldemView
from cardhall.support.errors import CardhallError, quoted

CALL, RAISE, FOLD = 1, 2, 3
NOT_YET = -1
ROUNDS = {0: "Pre-flop", 3: "Flop", 4: "Turn", 5: "River"}
"""By the number of cards on the board."""

Logic: TypeAlias = Callable[[dict[str, Any]], Any]


def _by_player(values: Iterable[int]) -> dict[str, int]:
    return {str(number): value for number, value in enumerate(values, 1)}


def game_state(view: HoldemView) -> dict[str, Any]:
    acted = view.read("acted")
    bets = [bet if bet or acted >> seat & 1 else NOT_YET for seat, bet in enumerate(view.bets)]
    return {
        "round": ROUNDS[len(view.board)],
        "player_hand": texts(view.hand),
        "community_cards": texts(view.board),
        "current_bet": view.read("price"),
        "pot": view.pot,
        "current_player": None if view.turn is None else view.turn + 1,
        "current_dealer": view.button + 1,
        "bets": _by_player(bets),
        "cum_bets": _by_player(view.committed),
        "chips": _by_player(view.stacks),
        "probabilities": probabilities(view.board, view.hand),
    }


def _number(value: Any) -> float | None:
    try:
        return None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def action_for(decision: Any, view: HoldemView) -> str:
    """Cardhall's action for `(action, bet)`. A refusal says what is allowed."""
    assert view.seat is not None
    if not isinstance(decision, tuple | list) or len(decision) != 2:
        raise CardhallError("it must be a pair (action, bet)")
    action, bet = map(_number, decision)
    if action not in (CALL, RAISE, FOLD):
        raise CardhallError("the action must be 1 (check or call), 2 (raise) or 3 (fold)")
    stack = view.stacks[view.seat]
    if action == RAISE and (bet is None or not 0 <= bet <= stack):
        raise CardhallError(f"the bet must be a number from 0 to your stack of {stack}")
    if action == RAISE and view.min_raise and view.max_raise:
        total = view.read("price") + int(bet or 0)
        return f"raise {min(max(total, view.min_raise), view.max_raise)}"
    return "fold" if action == FOLD or view.to_call > stack else "call"


class LogicBot:
    def __init__(self, logic: Logic) -> None:
        if not callable(logic):
            raise CardhallError(f"logic must be a function of game_state, not {quoted(logic)}")
        self._logic = logic
        self.name: str = getattr(logic, "__name__", "logic")

    def act(self, view: View) -> str:
        if not isinstance(view, HoldemView):
            raise CardhallError(f"{self.name} plays holdem, not {view.game.name}")
        decision = self._logic(game_state(view))
        try:
            return action_for(decision, view)
        except CardhallError as error:
            called = "logic" if self.name == "logic" else f"the logic function {self.name}"
            raise CardhallError(f"{called} returned {quoted(decision)}: {error}") from None


def as_bot(logic: Logic) -> LogicBot:
    """For `match`, `tournament` and `join`. In a bot's file, write `bot = as_bot(logic)`."""
    return LogicBot(logic)
