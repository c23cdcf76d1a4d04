"""Reading a strategy that a user fixes at a node."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS
from cardhall.poker.ranges.range import Range, weights_of
from cardhall.poker.ranges.spelling import range_text
from cardhall.poker.solver.cfr import Floats, Lock
from cardhall.poker.solver.hands import combo_name
from cardhall.poker.solver.spot import Spot, action_index, split_path
from cardhall.poker.solver.tree import DECISION
from cardhall.support.errors import CardhallError, checked_number, quoted

Strategy: TypeAlias = Mapping[str, float | str | Range]
"""For each action: the chance that every hand takes it, the range that does, or "rest"."""

Locks: TypeAlias = dict[tuple[str, ...], Lock]

_SLACK = 0.011  # thirds typed as 0.33 are meant to make 1


def read_locks(spot: Spot, locks: Mapping[Any, Strategy]) -> Locks:
    """The locks by their paths."""
    if not isinstance(locks, Mapping):
        raise CardhallError(
            f"locks map paths to strategies, as in {{'check': {{'check': 1}}}}, not {quoted(locks)}"
        )
    found: Locks = {}
    for path, strategy in locks.items():
        node, cards, names = spot.follow(split_path(path))
        try:
            if node.kind != DECISION:
                raise CardhallError("nobody acts there")
            if names in found:
                raise CardhallError("it is given twice")
            held = weights_of(spot.ranges[node.player]) > 0
            held &= COMBO_MASKS & mask_of([*spot.board, *cards]) == 0
            index_of = functools.partial(action_index, node)
            chances = read_strategy(strategy, len(node.children), index_of, held)
        except CardhallError as error:
            raise CardhallError(f"the lock at {', '.join(names) or 'the root'}: {error}") from None
        found[names] = Lock(node, cards, chances)
    return found


def read_strategy(
    strategy: Strategy, actions: int, index_of: Callable[[str], int], held: Any
) -> Floats:
    """Chances by action and combination, which are NaN for a hand that stays free."""
    if not isinstance(strategy, Mapping):
        raise CardhallError(f"a strategy maps actions to chances or ranges, not {quoted(strategy)}")
    chances, rest = np.zeros((actions, COMBOS)), []
    for action, share in strategy.items():
        if isinstance(share, str) and share.strip().lower() == "rest":
            rest.append(index_of(action))
        else:
            chances[index_of(action)] += _read_share(action, share) * held
    if len(rest) > 1:
        raise CardhallError("only one action can take the rest")
    if rest:
        chances[rest[0]] += np.maximum(1 - chances.sum(axis=0), 0) * held
    totals = chances.sum(axis=0)
    if not totals.any():
        raise CardhallError("it fixes no hand of that player's range")
    wrong = np.flatnonzero((totals > 0) & (abs(totals - 1) > _SLACK))
    if len(wrong):
        total = totals[wrong[-1]]
        hint = "; give 'rest' to the action that takes the remainder" * int(total < 1)
        raise CardhallError(f"the chances for {combo_name(wrong[-1])} add up to {total:.3g}{hint}")
    shares: Floats = chances / np.where(totals > 0, totals, np.nan)
    return shares


def _read_share(action: str, share: object) -> float | Floats:
    if isinstance(share, str):
        if re.fullmatch(r"\s*[0-9.]+\s*%\s*", share):
            raise CardhallError(
                f"{quoted(share)} could be a chance or a range; write it like 0.3 or like top 30%"
            )
        if re.fullmatch(r"\s*([01](\.[0-9]*)?|\.[0-9]+)\s*", share):
            share = float(share)
    if isinstance(share, str | Range):
        return weights_of(Range(share))
    return checked_number(f"the chance of {action}", share, 0, 1)


def parse_locks(texts: Sequence[str]) -> dict[str, Strategy]:
    locks = dict(map(_parse_lock, texts))
    if len(locks) < len(texts):
        raise CardhallError("a node is locked twice; put all its actions in one --lock")
    return locks


def lock_text(path: Sequence[str], lock: Lock) -> str:
    """What `parse_locks` reads as this lock, to four places."""
    shares = (range_text(np.nan_to_num(row).round(4)) for row in lock.strategy)
    choices = [
        f"{name} = {text}" for name, text in zip(lock.node.actions, shares, strict=True) if text
    ]
    return f"{', '.join(path) or 'root'}: {'; '.join(choices)}"


def _parse_lock(text: str) -> tuple[str, Strategy]:
    """The path and strategy of "check: bet 100 = QQ+, AK; check = rest"."""
    path, _, choices = text.partition(":")
    pairs = [choice.partition("=") for choice in choices.split(";") if choice.strip()]
    strategy = {action.strip(): share for action, equals, share in pairs if equals}
    if "=" in path or not pairs or len(strategy) < len(pairs):
        raise CardhallError(
            f"cannot read the lock {quoted(text)}; write a path and each action once, "
            "as in 'root: bet 100 = QQ+,AK; check = rest'"
        )
    return path, strategy
