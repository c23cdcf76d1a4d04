"""The parts that Omaha and short deck share."""

from dataclasses import replace

from cardhall.core.spec import BuiltInBot
from cardhall.poker_table.spec import POKER_SPEC

_HERE = "cardhall.poker_parts.variants"

VARIANT_SPEC = replace(
    POKER_SPEC,
    bots={
        **POKER_SPEC.bots,
        "tight": BuiltInBot(f"{_HERE}.bots:make_tight", "Plays good hands, by fixed rules."),
        "equity": BuiltInBot(f"{_HERE}.bots:make_equity", "Plays by the odds against ranges."),
    },
    best=f"{_HERE}.advice:make_best",
    features=f"{_HERE}.features:describe",
    declared_features=False,
    leaks=f"{_HERE}.advice:VariantLeaks",
    reviewer=f"{_HERE}.advice:VariantReviewer",
)
