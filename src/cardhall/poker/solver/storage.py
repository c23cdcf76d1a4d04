"""Solution files: a zip of `header.json` and arrays of little-endian numbers.

A whole solve has `regrets.f32` and `averages.f32`, and for boards that are packed `regrets.u16` and
`averages.u8`. Their order owes nothing to the solver's memory: by board as `list_runouts` gives
them, player, decision with a choice (depth first), action, and then combination, among those of the
player's range that miss the board.

A first street has `strategies.f32`, by decision, action and combination, and `values.f32`, by node,
player and combination. Nodes are depth first, and all 1,326 combinations are there.
"""

import contextlib
import math
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cardhall.cfr import WIDTH
from cardhall.poker.ranges.combos import COMBOS
from cardhall.poker.solver.cfr import Lock, Solver, Strategies
from cardhall.poker.solver.first_street import FirstStreet
from cardhall.poker.solver.locks import Locks
from cardhall.poker.solver.solving import Means
from cardhall.poker.solver.spot import Spot, read_spot
from cardhall.poker.solver.tree import DECISION, MAX_NODES
from cardhall.support.archive import reading_archive, writing_archive
from cardhall.support.errors import checked_number, whole_number

_FLOAT = np.dtype("<f4")
_NAMES = (("regrets.f32", "averages.f32"), ("regrets.u16", "averages.u8"))


def write_whole(path: Path, spot: Spot, locks: Locks, solver: Solver) -> None:
    header = _header(spot, locks, solver) | {"suits": solver.passes.plan.runouts[0].suits}
    header["packed"] = len(solver.passes.weights) > 1
    with writing_archive(path, "solution", header) as archive:
        for name, array, packed in _arrays(solver):
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                for places in _places(solver, packed):
                    member.write(array[places].astype(array.dtype.newbyteorder("<")).tobytes())


def write_first_street(path: Path, spot: Spot, locks: Locks, street: FirstStreet) -> None:
    header = _header(spot, locks, street) | {"first_street": True}
    header["gap"] = None if math.isnan(street.gap) else street.gap
    with writing_archive(path, "solution", header) as archive:
        for name, tables in (("strategies.f32", street.strategies), ("values.f32", street.worth)):
            content = b"".join(each.astype(_FLOAT).tobytes() for each in tables.values())
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _header(spot: Spot, locks: Locks, solver: Strategies) -> dict[str, Any]:
    return {
        "spot": spot.settings(),
        "locks": [[names, np.nan_to_num(lock.strategy).tolist()] for names, lock in locks.items()],
        "iterations": solver.iterations,
    }


class StoredSolution:
    """An open file: its spot and locks, and the means to read its `strategies`."""

    def __init__(self, header: dict[str, Any], archive: zipfile.ZipFile, max_nodes: int) -> None:
        self._header, self._archive = header, archive
        self.spot = read_spot(**self._header["spot"], max_nodes=max_nodes)
        self.is_estimate = header.get("gap", 0) is None
        self.locks: Locks = {}
        for path, strategy in self._header["locks"]:
            node, cards, names = self.spot.follow(path)
            chances = _chances(np.array(strategy, float), len(node.actions))
            chances[:, chances.sum(axis=0) == 0] = np.nan
            self.locks[names] = Lock(node, cards, chances)

    def strategies(self, means: Means) -> Strategies:
        read = self._first_street if self._header.get("first_street") else self._whole
        found = read(means)
        found.iterations = whole_number("iterations", self._header["iterations"], 0, 2**53)
        return found

    def _whole(self, means: Means) -> Strategies:
        spot, packed_above = self.spot, 0 if self._header.get("packed") else math.inf
        solver = means.solver(
            spot.cards, spot.weights, spot.tree, self.locks.values(), packed_above
        )
        if list(solver.passes.plan.runouts[0].suits) != self._header["suits"]:
            raise ValueError("its suits do not fit its spot")
        for name, array, packed in _arrays(solver):
            with self._member(name) as member:
                for places in _places(solver, packed):
                    numbers = _read(member, array.dtype, places.shape)
                    if not np.isfinite(numbers).all():
                        raise ValueError(f"{name} holds what is not a number")
                    array[places] = numbers
        return solver

    def _first_street(self, means: Means) -> Strategies:
        street = FirstStreet(self.spot, self.locks, means)
        if not self.is_estimate:
            street.gap = checked_number("its exploitability", self._header["gap"], 0, 1e15)
        with self._member("strategies.f32") as member:
            for node in street.decisions:
                chances = _read(member, _FLOAT, (len(node.children), COMBOS)).astype(float)
                street.strategies[node] = _chances(chances, len(node.children))
        with self._member("values.f32") as member:
            for node in street.nodes:
                street.worth[node] = _read(member, _FLOAT, (2, COMBOS)).astype(float)
                if np.isinf(street.worth[node]).any():
                    raise ValueError("values.f32 holds what is not a number")
        if not np.isfinite(street.worth[street.tree.root] * street.ranges).any(axis=1).all():
            raise ValueError("a range has no value")
        return street

    @contextlib.contextmanager
    def _member(self, name: str) -> Iterator[IO[bytes]]:
        with self._archive.open(name) as member:
            yield member
            if member.read(1):
                raise ValueError(f"{name} is too long")


@contextlib.contextmanager
def reading_solution(path: Path, max_nodes: int = MAX_NODES) -> Iterator[StoredSolution]:
    with reading_archive(path, "solution") as (header, archive):
        yield StoredSolution(header, archive, max_nodes)


def _read(member: IO[bytes], dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    content = member.read(size := math.prod(shape) * dtype.itemsize)
    if len(content) < size:
        raise ValueError(f"{member.name} is too short")
    return np.frombuffer(content, dtype.newbyteorder("<")).reshape(shape)


def _chances(array: NDArray[np.float64], actions: int) -> NDArray[np.float64]:
    within = ((array >= 0) & (array <= 1)).all()
    if array.shape != (actions, COMBOS) or not within or not array.any():
        raise ValueError("a strategy is not a list of chances")
    return array


def _arrays(solver: Solver) -> Iterator[tuple[str, NDArray[Any], int]]:
    for packed, arrays in enumerate(solver.passes.weights):
        for name, array in zip(_NAMES[packed], arrays, strict=True):
            yield name, array, packed


def _places(solver: Solver, packed: int) -> Iterator[NDArray[np.intp]]:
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
            if (runout.depth, player) in tables and board["packed"] == packed:
                before, count, action = tables[runout.depth, player]
                slots = solver.passes.order[plan.hands_of(runout, player)].argsort()
                start = board["regrets"][player] + before * board["size"][player] + action * WIDTH
                yield start + count * (slots - slots % WIDTH) + slots % WIDTH
