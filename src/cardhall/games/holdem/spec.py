"""Hold'em's parts beyond the rules."""

from dataclasses import replace
from pathlib import Path

from cardhall.core.spec import Bridge, BuiltInBot
from cardhall.poker_table.spec import POKER_SPEC

_HERE = "cardhall.games.holdem"
_STARTER = '''
def act(view):
    """Return "fold", "check", "call", "allin" or "raise N", where N is your total this street."""
    equity = view.equity()  # our share of the pot against random hands
    if equity > 1.3 / len(view.in_hand) and view.min_raise:
        return f"raise {min(view.min_raise + view.pot // 2, view.max_raise)}"
    return "call" if equity >= view.pot_odds else "fold"
'''


SPEC = replace(
    POKER_SPEC,
    advises_adjusting=True,
    bots={
        "call": BuiltInBot(f"{_HERE}.bots.simple:make_call", "Always checks or calls."),
        "fold": BuiltInBot(f"{_HERE}.bots.simple:make_fold", "Checks when it is free, else folds."),
        "raise": BuiltInBot(f"{_HERE}.bots.simple:make_raise", "Raises the pot whenever it may."),
        "tight": BuiltInBot(f"{_HERE}.bots.tight:make_tight", "Plays good hands, by fixed rules."),
        "equity": BuiltInBot(f"{_HERE}.bots.equity:EquityBot", "Plays by the odds against ranges."),
        "blueprint": BuiltInBot(
            f"{_HERE}.bots.blueprint.bot:BlueprintBot",
            "A trained policy for heads-up no-limit, at any depth.",
        ),
    },
    best=f"{_HERE}.bots.best.bot:make_best",
    starter=_STARTER,
    starter_rival="call",
    scenarios=f"{_HERE}.analysis.scenarios:scenarios",
    encoder=f"{_HERE}.encoder:encoder",
    trainer=f"{_HERE}.bots.blueprint.trainer:trainer_for",
    features=f"{_HERE}.features:describe",
    declared_features=False,
    policy_reader=f"{_HERE}.bots.blueprint.strategy:read_strategy",
    exploiter=f"{_HERE}.analysis.exploit:local_best_response",
    luck_meter=f"{_HERE}.aivat.meter:HoldemLuckMeter",
    style=f"{_HERE}.analysis.style:HoldemStyle",
    leaks=f"{_HERE}.leaks.profile:HoldemLeaks",
    reviewer=f"{_HERE}.analysis.reviewer:HoldemReviewer",
    bridges={
        "http": Bridge(f"{_HERE}.bridges.http_dealer:connect"),
        # ACPC cannot tell a player its stack.
        "acpc": Bridge(
            f"{_HERE}.bridges.acpc_dealer:connect",
            f"{_HERE}.bridges.acpc_player:play_acpc",
            {"stacks": "reset"},
            f"{_HERE}.bridges.acpc_text:with_deep_stacks",
        ),
    },
    browser_table=Path(__file__).parent / "web",
)
