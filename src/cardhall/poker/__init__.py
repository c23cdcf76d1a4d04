"""Hand evaluation, ranges, equity, odds and solving."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use: the hold'em rules need only `scoring`.
_HOMES = {
    "CATEGORIES": "evaluator.categories",
    "STARTING_HANDS": "ranges.starting_hands",
    "Chart": "charts.chart",
    "ChartNode": "charts.node",
    "Drill": "drill",
    "Equity": "equities.results",
    "EquityGrid": "equities.by_hand",
    "Hand": "evaluator.hands",
    "Node": "solver.node",
    "PotOdds": "equities.odds",
    "PrizeShares": "prizes",
    "PushFold": "charts.push_fold",
    "Range": "ranges.range",
    "Solution": "solver.solution",
    "Survey": "surveys.survey",
    "chances": "evaluator.draws",
    "chen": "ranges.range",
    "equity": "equities.calculator",
    "equity_grid": "equities.by_hand",
    "evaluate": "evaluator.hands",
    "evaluate_many": "evaluator.bulk",
    "flops": "surveys.running",
    "icm": "prizes",
    "outs": "evaluator.draws",
    "preflop": "charts.chart",
    "push_fold": "charts.push_fold",
    "solve": "solver.solution",
    "spot": "charts.spots",
    "tree_size": "solver.sizing",
}

__all__ = [
    "CATEGORIES",
    "STARTING_HANDS",
    "Chart",
    "ChartNode",
    "Drill",
    "Equity",
    "EquityGrid",
    "Hand",
    "Node",
    "PotOdds",
    "PrizeShares",
    "PushFold",
    "Range",
    "Solution",
    "Survey",
    "chances",
    "chen",
    "equity",
    "equity_grid",
    "evaluate",
    "evaluate_many",
    "flops",
    "icm",
    "outs",
    "preflop",
    "push_fold",
    "solve",
    "spot",
    "tree_size",
]

if TYPE_CHECKING:
    from cardhall.poker.charts.chart import Chart, preflop
    from cardhall.poker.charts.node import ChartNode
    from cardhall.poker.charts.push_fold import PushFold, push_fold
    from cardhall.poker.charts.spots import spot
    from cardhall.poker.drill import Drill
    from cardhall.poker.equities.by_hand import EquityGrid, equity_grid
    from cardhall.poker.equities.calculator import equity
    from cardhall.poker.equities.odds import PotOdds
    from cardhall.poker.equities.results import Equity
    from cardhall.poker.evaluator.bulk import evaluate_many
    from cardhall.poker.evaluator.categories import CATEGORIES
    from cardhall.poker.evaluator.draws import chances, outs
    from cardhall.poker.evaluator.hands import Hand, evaluate
    from cardhall.poker.prizes import PrizeShares, icm
    from cardhall.poker.ranges.range import Range, chen
    from cardhall.poker.ranges.starting_hands import STARTING_HANDS
    from cardhall.poker.solver.node import Node
    from cardhall.poker.solver.sizing import tree_size
    from cardhall.poker.solver.solution import Solution, solve
    from cardhall.poker.surveys.running import flops
    from cardhall.poker.surveys.survey import Survey
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'cardhall.poker' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cardhall.poker.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
