"""A hand step by step, with all that its record gives and nothing that it does not.

One viewer draws these steps, for the site's replay page, reports and contests.
"""

from typing import Any

from cardhall.core.events import jsonable
from cardhall.records.details import details_of
from cardhall.records.replay import Replay


def stepped(played: Replay, seat: int | None, *, face_up: bool = False) -> dict[str, Any]:
    """As JSON, what a seat or a spectator saw at the deal and after each action.

    `face_up` adds every seat's cards to each step, as `hands`. A step has the `note` that came with
    its action, if any.

    >>> import cardhall
    >>> from cardhall.records.hand import RecordedHand
    >>> from cardhall.records.replay import replay
    >>> state = cardhall.game("kuhn").deal(seed=1)
    >>> hand = RecordedHand(1, state.game, ("ada", "bo"), state.setup, ("bet", "fold"), None)
    >>> [step["view"]["turn"] for step in stepped(replay(hand), None)["steps"]]
    [0, 1, None]
    """
    hand, details = played.hand, details_of(played.hand.game)
    seats, state = range(hand.game.seats), hand.start()
    steps: list[dict[str, Any]] = []
    for action in (None, *hand.actions):
        if action is not None:
            state.play(action)
        view = state.view(seat)
        shown = view.to_dict()
        step = {"view": shown, "seen": len(shown.pop("events"))}
        details.keep_to_the_record(shown, hand, played.state)
        if face_up:
            step["hands"] = [jsonable(state.view(each).hand) for each in seats]
        if note := hand.note_on(len(steps) - 1):
            step["note"] = note
        steps.append(step)
    events = [event.to_dict() for event in played.told(view.events)]
    undecided = None if played.decided else "the record does not decide the winner"
    return {
        "players": hand.players,
        "seat": seat,
        "chips_per_unit": hand.chips_per_unit,
        "note": played.problem or undecided,
        "remarks": details.remarks(hand),
        "known_seats": list(filter(hand.knows_cards, seats)),
        "events": _without(hand.unknown_cards, events),
        "steps": _without(hand.unknown_cards, steps),
    }


def _without(cards: frozenset[str], value: Any) -> Any:
    """JSON with null in place of these cards."""
    if cards and isinstance(value, dict):
        return {key: _without(cards, item) for key, item in value.items()}
    if cards and isinstance(value, list):
        return [_without(cards, item) for item in value]
    return None if isinstance(value, str) and value in cards else value
