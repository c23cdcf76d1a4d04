"""A view in words, for a reader who knows nothing else of the game."""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardhall.core.events import seat_name
from cardhall.core.options import as_typed

if TYPE_CHECKING:
    from cardhall.core.game import Game
    from cardhall.core.view import View


def prompt(view: "View", names: Sequence[str] | None) -> str:
    """The rules come first, as a model's server can reuse a beginning that it has seen."""
    history = "\n".join(event.say(names) for event in view.events)
    parts = [
        _rules(view.game),
        _seating(view, names),
        history and f"So far:\n{history}",
        f"Now:\n{view.summary(names)}",
        _question(view, names),
    ]
    return "\n\n".join(filter(None, parts))


def _rules(game: "Game") -> str:
    texts = (type(game).__doc__ or game.name, game.how_to_play, game.further_rules())
    lines = [" ".join(inspect.cleandoc(text).split()) for text in texts if text]
    for name, value in game.options.items():
        lines.append(f"- {name} = {as_typed(value)}: {game.accepts[name].help}")
    return "\n".join(lines)


def _seating(view: "View", names: Sequence[str] | None) -> str:
    order = ", ".join(seat_name(seat, names) for seat in range(view.seats))
    told = f"The players, clockwise: {order}."
    if view.seat is None:
        return f"{told} You are watching."
    team = next(team for team in view.game.teams if view.seat in team)
    partners = " and ".join(seat_name(seat, names) for seat in team if seat != view.seat)
    return f"{told} You are {seat_name(view.seat, names)}" + (
        f", and play with {partners}." if partners else "."
    )


def _question(view: "View", names: Sequence[str] | None) -> str:
    if view.turn is None:
        results = (f"{seat_name(s, names)} {won:+,}" for s, won in enumerate(view.payoffs))
        return f"The hand is over. Payoffs: {', '.join(results)}."
    if not view.legal:
        return f"{seat_name(view.turn, names)} is to act."
    return f"It is your turn. Choose one of: {view.game.choices_text(view)}."
