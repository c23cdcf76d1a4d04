"""Advice on a position. Unless a game says otherwise, it is its reviewer's opinion."""

from collections.abc import Callable
from typing import Any

from cardhall.analysis.review.reviewer import reviewer_for
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View


def insight_into(view: View) -> dict[str, Any]:
    """The game's advice, as JSON, for a view whose seat is to act."""
    found: dict[str, Any] = resolve(view.game.spec.insight)(view)
    return found


def reviewers_insight(view: View) -> dict[str, Any]:
    return reviewer_for(view.game).insight(view)


def reviewers_hints(game: Game) -> Callable[[View], str]:
    return reviewer_for(game).hint
