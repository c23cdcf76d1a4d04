"""Which kind of spot a view is, for a bot that acts on a finding."""

import functools

from cardhall.analysis.leaks.profile import LeakProfile, SpotKind
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, quoted


def spot_of(view: View, *, turn: int = 0) -> SpotKind | None:
    """The `situation`, `holding` and `place` under which `leaks` counts this decision.

    It is None where `leaks` counts none. Only a game whose spots go by the choice's number in the
    hand needs `turn`, which counts this seat's choices from 1.

    >>> from cardhall.testing import holdem_view
    >>> spot = spot_of(holdem_view("7c2d", bet=6))
    >>> spot.situation, spot.holding
    ('in the big blind facing a raise', 'weak hands')
    """
    if not isinstance(view, View):
        raise CardhallError(f"spot_of takes a view, not {quoted(view)}")
    return _profile(view.game).spot(view, turn) if len(view.legal) > 1 else None


@functools.lru_cache(4)
def _profile(game: Game) -> LeakProfile:
    profile: LeakProfile = resolve(game.spec.leaks)(game)
    return profile
