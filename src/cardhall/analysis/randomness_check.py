"""Testing whether a bot draws the same random numbers at every start, out of Cardhall's reach."""

import contextlib
import itertools
from collections.abc import Sequence

from cardhall.arena.execution.hand_runner import HandRunner
from cardhall.arena.execution.roster import Roster
from cardhall.arena.outcome import BotStats
from cardhall.arena.plan import Block, Plan
from cardhall.bots import turns
from cardhall.bots.loading.global_generators import restoring_globals
from cardhall.bots.loading.survey import CodeSurvey
from cardhall.bots.process.pool import POOL
from cardhall.core.state import split_note
from cardhall.core.view import View
from cardhall.support.seeds import derive

_VIEWS, _ASKS = 12, 48
_LONGEST_CYCLE = 16
_LEAST_CHANGES = 5  # two starts with fresh numbers then agree under 1 time in 100,000


def check_randomness(plan: Plan) -> tuple[bool, str]:
    """Whether the plan's first entry gets fresh randomness at each start, and a remark.

    Two starts are each shown the same views again and again. Answers that vary without a cycle
    are random, and so must differ between the starts.
    """
    views = _views(plan)
    with contextlib.closing(Roster(plan, HandRunner(0).deadline)) as roster, restoring_globals():
        first = _answers(plan, roster, 0, views)
        second = _answers(plan, roster, 1, views) if any(map(_looks_random, first)) else None
    POOL.retire_idle()
    fixed = [each for each in CodeSurvey(plan.entries[0]).seedings if each.is_fixed]
    if second and any(_looks_random(a) and a == b for a, b in zip(first, second, strict=False)):
        cause = f"see the seed on {fixed[0].place}" if fixed else "Cardhall cannot reach its source"
        return False, (
            f"its random choices are the same at every start; {cause}. Make the generator as the "
            "bot loads, draw from random, or use the seed that the bot is given"
        )
    if place := next((each.place for each in fixed if each.function == "act"), None):
        return True, f"beware: the fixed seed on {place} gives the same numbers each time it runs"
    return True, "its choices differ between starts" if second else "it made no random choice"


def _views(plan: Plan) -> list[View]:
    """From all through some random hands."""
    views, rival = [], plan.entries[1].make(plan.game, plan.seed)
    for number in range(_VIEWS):
        state = plan.game.deal(seed=derive(plan.seed, "views", number))
        for seat in turns.bot_turns(state):
            views.append(state.view(seat))
            turns.take_turn(rival, state, views[-1])
    return views[:: max(1, len(views) // _VIEWS)][:_VIEWS]


def _answers(plan: Plan, roster: Roster, start: int, views: Sequence[View]) -> list[list[str]]:
    """For each view, up to the first fault, which the other checks report."""
    isolate = plan.entries[0].spec is not None
    found: list[list[str]] = []
    with roster.players(Block(start, (0, 1)), 0, [0], {0: BotStats()}, isolate) as (player,):
        for number, view in enumerate(views):
            view._labels = range(plan.game.seats), number
            answers: list[str] = []
            while len(answers) < (_ASKS if len(set(answers)) > 1 else _LONGEST_CYCLE):
                if isinstance(answer := turns.ask(player.act, view), turns.Fault):
                    return found
                answers.append(str(split_note(answer)[0]))
            found.append(answers)
    return found


def _looks_random(answers: list[str]) -> bool:
    changes = sum(before != after for before, after in itertools.pairwise(answers))
    cycles = (answers[length:] == answers[:-length] for length in range(1, _LONGEST_CYCLE + 1))
    return changes >= _LEAST_CHANGES and not any(cycles)
