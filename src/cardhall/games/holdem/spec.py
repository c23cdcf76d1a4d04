"""Hold'em's parts beyond the rules."""

from dataclasses import replace
from pathlib import Path

from cardhall.core.spec import Bridge, BuiltInBot
from cardhall.poker_table.spec import POKER_SPEC

_HERE = "cardhall.games.holdem"


SPEC = replace(
    POKER_SPEC,
    advises_adjusting=True,
    bots={
        **POKER_SPEC.bots,
        "tight": BuiltInBot(f"{_HERE}.bots.tight:make_tight", "Plays good hands, by fixed rules."),
        "equity": BuiltInBot(f"{_HERE}.bots.equity:EquityBot", "Plays by the odds against ranges."),
        "adaptive": BuiltInBot(
            f"{_HERE}.bots.adaptive.bot:AdaptiveBot",
            "Starts as best, then learns each opponent's habits and plays against them.",
        ),
        "blueprint": BuiltInBot(
            f"{_HERE}.bots.blueprint.bot:BlueprintBot",
            "A trained policy for heads-up no-limit, at any depth.",
        ),
    },
    best=f"{_HERE}.bots.best.bot:make_best",
    warm_ups=[
        f"{_HERE}.bots.best.warm_ups:{name}"
        # A lone helper reaches the last only after the main process has, and so they share evenly.
        for name in ("flop", "turn_tree", "river_search", "turn_search")
    ],
    trainer=f"{_HERE}.bots.blueprint.trainer:trainer_for",
    features=f"{_HERE}.features:describe",
    declared_features=False,
    policy_reader=f"{_HERE}.bots.blueprint.strategy:read_strategy",
    exploiter=f"{_HERE}.analysis.exploit:local_best_response",
    luck_meter=f"{_HERE}.aivat.meter:HoldemLuckMeter",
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
