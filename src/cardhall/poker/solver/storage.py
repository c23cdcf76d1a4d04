"""Solution files: a zip of `header.json`, `regrets.f32` and `averages.f32`.

The two arrays are little-endian floats in an order that owes nothing to the solver's memory: by
board as `list_runouts` gives them, player, decision with a choice (depth first), action, and then
combination, among those of the player's range that miss the board.
"""

import contextlib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import WIDTH
from cardhall.poker.ranges.combos import COMBOS
from cardhall.poker.solver.cfr import Lock, Solver
from cardhall.poker.solver.locks import Locks
from cardhall.poker.solver.spot import Spot, read_spot
from cardhall.poker.solver.tree import DECISION
from cardhall.support.archive import reading_archive, writing_archive
from cardhall.support.errors import whole_number

_FLOAT = np.dtype("<f4")


def write_solution(path: Path, spot: Spot, locks: Locks, solver: Solver) -> None:
    header = {
        "spot": spot.settings(),
        "locks": [[names, np.nan_to_num(lock.strategy).tolist()] for names, lock in locks.items()],
        "suits": solver.passes.plan.runouts[0].suits,
        "iterations": solver.iterations,
    }
    with writing_archive(path, "solution", header) as archive:
        for name, array in _arrays(solver).items():
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                for places in _places(solver):
                    member.write(array[places].astype(_FLOAT).tobytes())


class StoredSolution:
    """An open file: its spot and locks, and the means to `fill` a solver of them."""

    def __init__(self, header: dict[str, Any], archive: zipfile.ZipFile) -> None:
        self._header, self._archive = header, archive
        self.spot = read_spot(**self._header["spot"])
        self.locks: Locks = {}
        for path, strategy in self._header["locks"]:
            node, cards, names = self.spot.follow(path)
            chances = _chances(strategy, len(node.actions), COMBOS)
            chances[:, chances.sum(axis=0) == 0] = np.nan
            self.locks[names] = Lock(node, cards, chances)

    def fill(self, solver: Solver) -> None:
        """Put the stored regrets and averages in a new solver."""
        if list(solver.passes.plan.runouts[0].suits) != self._header["suits"]:
            raise ValueError("its suits do not fit its spot")
        solver.iterations = whole_number("iterations", self._header["iterations"], 0, 2**53)
        for name, array in _arrays(solver).items():
            with self._archive.open(name) as member:
                for places in _places(solver):
                    numbers = np.frombuffer(member.read(places.size * _FLOAT.itemsize), _FLOAT)
                    if numbers.size < places.size or not np.isfinite(numbers).all():
                        raise ValueError(f"{name} is too short, or holds what is not a number")
                    array[places] = numbers.reshape(places.shape)
                if member.read(1):
                    raise ValueError(f"{name} is too long")


@contextlib.contextmanager
def reading_solution(path: Path) -> Iterator[StoredSolution]:
    with reading_archive(path, "solution") as (header, archive):
        yield StoredSolution(header, archive)


def _chances(numbers: object, *shape: int) -> NDArray[np.float64]:
    array = np.array(numbers, float)
    if array.shape != shape or not ((array >= 0) & (array <= 1)).all() or not array.any():
        raise ValueError("a lock is not a list of chances")
    return array


def _arrays(solver: Solver) -> dict[str, NDArray[np.float32]]:
    return {"regrets.f32": solver.passes.regrets, "averages.f32": solver.passes.averages}


def _places(solver: Solver) -> Iterator[NDArray[np.intp]]:
    """In the file's order, where the solver keeps each number: a board and a player at a time."""
    plan, root = solver.passes.plan, solver.tree.root
    choices: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
    for node in root.walk():
        if node.kind == DECISION and (count := len(node.children)) > 1:
            before = plan.layout.actions_before[node]
            listed = choices.setdefault((node.street - root.street, node.player), [])
            listed += [(before, count, action) for action in range(count)]
    tables = {key: np.array(listed).T[:, :, None] for key, listed in choices.items()}
    for runout in plan.runouts:
        board = plan.boards[runout.index]
        for player in (0, 1):
            if (runout.depth, player) in tables:
                before, count, action = tables[runout.depth, player]
                slots = solver.passes.order[plan.hands_of(runout, player)].argsort()
                start = board["regrets"][player] + before * board["size"][player] + action * WIDTH
                yield start + count * (slots - slots % WIDTH) + slots % WIDTH
