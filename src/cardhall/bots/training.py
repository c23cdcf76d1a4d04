"""Running the trainer that suits a game, with checkpoints."""

import contextlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from cardhall.core.catalog import game_description
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.search.cfr.information import trained_game
from cardhall.support.archive import Archive, Arrays, read_archive, write_archive
from cardhall.support.errors import CardhallError, printable, quoted, whole_number
from cardhall.support.seeds import MAX_SEED, checked_seed, fresh_seed

MAX_ITERATIONS = 10**10
Report: TypeAlias = Callable[[float, float], None]


class Trainer(Protocol):
    """Made from a game, a seed, a checkpoint or None, and a `Report` for slow preparations."""

    method: str
    seeded: bool
    usual_iterations: int
    batch: int
    """Iterations that take well under a second."""

    def advance(self, done: int, until: int) -> None: ...
    def checkpoint(self) -> Arrays: ...
    def policy(self) -> Arrays: ...
    def figures(self) -> dict[str, float]: ...


def cfr_trainer(game: Game) -> Any:
    """Exact CFR where the game is small enough, and otherwise sampled."""
    if game.seats != 2 or game.all_deals() is None:
        from cardhall.search.cfr.sampled import SampledTrainer

        return SampledTrainer
    from cardhall.search.cfr.exact import ExactTrainer

    return ExactTrainer


def checkpoint_of(out: Path) -> Path:
    return out.parent / f"{out.name}.checkpoint"


class Training:
    """A run that ends in the policy file `out`. However it is stopped and resumed, the same
    seed and number of iterations give the same policy. `trainer` replaces the game's own."""

    def __init__(
        self,
        game: Game,
        out: Path,
        *,
        iterations: int | None = None,
        seed: int | None = None,
        resume: bool = False,
        trainer: Any = None,
    ) -> None:
        self.game, self.out, self.checkpoint = game, out, checkpoint_of(out)
        self._kind = trainer or resolve(game.spec.trainer)(game)
        self.seed = fresh_seed() if seed is None else checked_seed(seed)
        if not self._kind.seeded:
            self.seed, seed = 0, None
        self.done, self.target = 0, self._kind.usual_iterations
        self._saved = self._take_up(seed) if resume else None
        if not resume:
            self._check_place()
        if iterations is not None:
            self.target = whole_number("iterations", iterations, 1, MAX_ITERATIONS)
        if self.target < self.done:
            raise CardhallError(f"the checkpoint has {self.done:,} iterations; ask for more")

    def _check_place(self) -> None:
        if os.path.lexists(self.checkpoint):
            shown = printable(str(self.checkpoint))
            raise CardhallError(f"{shown} exists; add --resume to go on, or choose another --out")
        if os.path.lexists(self.out):
            raise CardhallError(f"{printable(str(self.out))} exists; choose another --out")
        if not os.access(self.out.parent, os.W_OK) or not self.out.parent.is_dir():
            folder = printable(str(self.out.parent))
            raise CardhallError(f"cannot write in {folder}: no such folder, or it is read-only")

    def _take_up(self, seed: int | None) -> Archive:
        saved = read_archive(self.checkpoint, "checkpoint")
        trained_game(saved, self.game)
        header = saved.header
        if header["method"] != self._kind.method:
            raise saved.refusal(f"this was trained by another method, {quoted(header['method'])}")
        limits = {"seed": MAX_SEED, "iterations": MAX_ITERATIONS, "target": MAX_ITERATIONS}
        for name, limit in limits.items():
            value = header.get(name)
            saved.require(type(value) is int and 0 <= value <= limit, f"the header's {name}")
        if seed not in (None, header["seed"]):
            raise saved.refusal(f"this was trained with --seed {header['seed']}, not {seed}")
        self.seed, self.done, self.target = (header[name] for name in limits)
        for stale in self.out.parent.iterdir():  # what a kill left of a later checkpoint
            if stale.name.startswith(f".{self.checkpoint.name}.") and stale.suffix == ".tmp":
                with contextlib.suppress(OSError):
                    stale.unlink()
        return saved

    def prepare(self, report: Report = lambda done, total: None) -> None:
        self.trainer: Trainer = self._kind(self.game, self.seed, self._saved, report)
        self._saved = None

    def run(
        self,
        *,
        save_every: float = 60,
        report: Report = lambda done, total: None,
        stopping: Callable[[], bool] = lambda: False,
    ) -> bool:
        """Whether the run finished. Either way it leaves a checkpoint."""
        saved_at = time.monotonic()
        while self.done < self.target and not stopping():
            if self.done and time.monotonic() - saved_at >= save_every:
                self._save()
                saved_at = time.monotonic()
            until = min(self.done + self.trainer.batch, self.target)
            self.trainer.advance(self.done, until)
            self.done = until
            report(self.done, self.target)
        self._save()
        if self.done == self.target:
            write_archive(self.out, "policy", self._header(), self.trainer.policy())
        return bool(self.done == self.target)

    def _header(self) -> dict[str, Any]:
        made = {"method": self.trainer.method, "iterations": self.done, "seed": self.seed}
        return game_description(self.game) | made

    def _save(self) -> None:
        header = self._header() | {"target": self.target}
        write_archive(self.checkpoint, "checkpoint", header, self.trainer.checkpoint())
