"""Which runs this user started, and where their bots are.

Anybody may have written a run's folder, so it never says what code to run. That is kept with the
user's own state, under a digest of `run.json`, and out of a confined bot's reach.
"""

import contextlib
import hashlib
from pathlib import Path
from typing import Any

import platformdirs

from cardhall.arena.plan import Plan, is_model, is_remote
from cardhall.arena.storage.run_folder import read_stamped, stamped
from cardhall.support.errors import CardhallError


def note_origin(run: Path, plan: Plan) -> None:
    """A user without a home to write to can still play."""
    bots = {
        entry.name: [entry.spec.text, entry.working_folder and str(entry.working_folder)]
        for entry in plan.entries
        if entry.spec and not (is_remote(entry) or is_model(entry))
    }
    origin = {"cwd": str(Path.cwd()), "bots": bots, "out of reach": [*map(str, plan.out_of_reach)]}
    with contextlib.suppress(OSError):
        file = _file_for(run)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(stamped("origin", origin))


def origin_of(run: Path) -> dict[str, Any] | None:
    """None unless this user started it. `bots` has each one's spec and working folder by name."""
    with contextlib.suppress(OSError, CardhallError):
        return read_stamped(_file_for(run), "origin")
    return None


def _file_for(run: Path) -> Path:
    digest = hashlib.sha256((run / "run.json").read_bytes()).hexdigest()
    return platformdirs.user_state_path("cardhall", appauthor=False) / "runs" / f"{digest}.json"
