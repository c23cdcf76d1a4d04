"""Hearts' part in `cardhall leaks`: passing, leading, following and discarding."""

from collections.abc import Sequence
from dataclasses import replace

from cardhall.analysis.leaks.profile import Ints, LeakProfile, SpotKind, Valuer
from cardhall.core.cards import CARDS, Card, cards_text
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.hearts import record as r
from cardhall.games.hearts.bots.best import lookahead

_QUEEN = Card("Qs")
_HIGH_RANK, _WORLDS = 10, 100
_DIRECTIONS = {"none": "no pass"} | {way: f"passing {way}" for way in r.DIRECTIONS[1:]}
# A payoff is the table's mean, 6.5 points, less the seat's own.
_LIMITS = {
    "shot the moon": (19.5, 19.5),
    "another seat shot the moon": (-6.5, -6.5),
    "took the queen": (-18.5, -6.5),
    "took hearts, but not the queen": (-6.5, 5.5),
    "took no points": (6.5, 6.5),
}


def _sort_of(card: Card, queen_is_live: bool) -> str:
    if card == _QUEEN:
        return "the queen of spades"
    if card.suit == "s" and queen_is_live:
        return "the ace or king of spades" if card > _QUEEN else "a spade below the queen"
    height = "high" if card.rank >= _HIGH_RANK else "low"
    return f"a {height} {'heart' if card.suit == 'h' else 'card'}"


def _queen_is_live(view: View) -> bool:
    return not any(taken & r.QUEEN for taken in view.read("taken"))


class HeartsLeaks(LeakProfile):
    titles = ("By pass", "By the queen of spades", "By what it took")
    cost_method = "Costs come from the look-ahead of the bot best, which sees what the seat saw."

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.compares_moves = False
        if not game.options["jack_of_diamonds"]:
            self.breakdowns[-1] = replace(self.breakdowns[-1], limits=_LIMITS)

    def rows(self, state: State, seat: int, kinds: Sequence[str]) -> Sequence[str]:
        view = state.view(seat)
        if _QUEEN in view.played[seat]:
            queen = "was passed it" if _QUEEN in view.received else "was dealt it, and kept it"
        else:
            queen = "passed it on" if _QUEEN in view.passed else "never held it"
        if view.moon is not None:
            took = "shot the moon" if view.moon == seat else "another seat shot the moon"
        elif _QUEEN in view.taken[seat]:
            took = "took the queen"
        else:
            hearts = any(card.suit == "h" for card in view.taken[seat])
            took = "took hearts, but not the queen" if hearts else "took no points"
        return _DIRECTIONS[view.passing], queen, took

    def spot(self, view: View, turn: int) -> SpotKind | None:
        if _QUEEN in view.hand:
            holding = "the queen of spades in hand"
        else:
            holding = "the queen still out" if _queen_is_live(view) else "the queen gone"
        if view.phase == "pass":
            return SpotKind("when passing", holding)
        if view.led is None:
            return SpotKind("when leading", holding)
        if Card(view.legal[0]).suit != view.led:
            return SpotKind("when it cannot follow suit", holding)
        if len(view.trick) < r.SEATS - 1:
            return SpotKind("when following suit before the last seat", holding)
        points = "with" if view.read("trick") & r.POINT_CARDS else "without"
        return SpotKind(f"when last to play to a trick {points} points", holding)

    def kind(self, state: State, action: str) -> str:
        view = state.view(state.turn)
        card = CARDS[state.game.read_action(action) % r.PASS]
        sort = _sort_of(card, _queen_is_live(view))
        if view.phase == "pass":
            return f"passes {sort}"
        if card.suit != view.led:
            return f"{'discards' if view.led else 'leads'} {sort}"
        top = CARDS[view.read("top_card")]
        if card > top:
            return "overtakes with the queen of spades" if card == _QUEEN else "overtakes"
        wasted = any(card < other < top for other in map(Card, view.legal))
        return "ducks lower than it must" if wasted else "ducks as high as it can"

    def position(self, view: View) -> str:
        trick = f", after {cards_text(play.card for play in view.trick)}" if view.trick else ""
        return cards_text(view.hand) + trick

    def valuer(self, own: Ints, others: Ints | None) -> Valuer:
        def values(state: State, actions: Sequence[str]) -> list[float]:
            # Another seed than the baseline's, or a move would gain by the luck that chose it.
            found = lookahead(state.view(state.turn), 1).values(_WORLDS)
            worth = {m.action: m.value for m in found}
            return [worth[action] for action in actions]

        return values
