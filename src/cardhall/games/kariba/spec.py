"""Kariba's parts beyond the rules."""

from pathlib import Path

from cardhall.core.spec import BuiltInBot, GameSpec

_HERE = "cardhall.games.kariba"
_STARTER = '''
def act(view):
    """Return one of view.legal, such as "2 zebra"."""
    return max(view.legal, key=lambda action: int(action.split()[0]))  # as many as we can
'''


SPEC = GameSpec(
    bots={"basic": BuiltInBot(f"{_HERE}.bots.basic:make_basic", "Plays by fixed rules.")},
    best=f"{_HERE}.bots.best:make_best",
    starter=_STARTER,
    starter_rival="random",
    features=f"{_HERE}.bots.features:describe",
    declared_features=False,
    trained_options=({"seats": 2}, {"seats": 3}, {"seats": 4}),
    encoder=f"{_HERE}.encoder:encoder",
    style=f"{_HERE}.style:KaribaStyle",
    reviewer=f"{_HERE}.advice:KaribaReviewer",
    browser_table=Path(__file__).parent / "web",
)
