"""Train a policy that ships: `python -m cardhall.games.holdem.bots.rebuild NAME FILE`.

NAME is `blueprint` or `preflop`. Run it again to go on from the checkpoint beside FILE.
"""

import sys
from pathlib import Path

from cardhall.bots.training import Training, checkpoint_of
from cardhall.games.holdem.bots.blueprint.trainer import EveryDepthTrainer
from cardhall.games.holdem.bots.preflop.situations import POSITIONS
from cardhall.games.holdem.bots.preflop.trainer import PreflopTrainer
from cardhall.games.holdem.game import Holdem
from cardhall.terminal.progress import progress_bar

SEED = 1
_POLICIES = {"blueprint": (2, EveryDepthTrainer), "preflop": (POSITIONS, PreflopTrainer)}


def rebuild(name: str, out: Path) -> None:
    (seats, trainer), resume = _POLICIES[name], checkpoint_of(out).exists()
    training = Training(Holdem(seats=seats), out, seed=SEED, resume=resume, trainer=trainer)
    with progress_bar("preparing") as report:
        training.prepare(report)
    with progress_bar("training") as report:
        training.run(save_every=300, report=report)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in _POLICIES:
        sys.exit(__doc__)
    rebuild(sys.argv[1], Path(sys.argv[2]))
