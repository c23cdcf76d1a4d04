"""Train the policy that ships: `python -m cardhall.games.holdem.bots.rebuild blueprint FILE`.

Run it again to go on from the checkpoint beside FILE.
"""

import sys
from pathlib import Path

from cardhall.bots.training import Training, checkpoint_of
from cardhall.games.holdem.bots.blueprint.trainer import EveryDepthTrainer
from cardhall.games.holdem.game import Holdem
from cardhall.terminal.progress import progress_bar

SEED = 1


def rebuild(out: Path) -> None:
    resume = checkpoint_of(out).exists()
    training = Training(Holdem(), out, seed=SEED, resume=resume, trainer=EveryDepthTrainer)
    with progress_bar("preparing") as report:
        training.prepare(report)
    with progress_bar("training") as report:
        training.run(save_every=300, report=report)


if __name__ == "__main__":
    if sys.argv[1:-1] != ["blueprint"]:
        sys.exit(__doc__)
    rebuild(Path(sys.argv[2]))
