"""Run every benchmark, or those named, each in a process of its own, as one Markdown table."""

import subprocess
import sys
from pathlib import Path


def main() -> int:
    folder = Path(__file__).parent
    names = sys.argv[1:] or [path.stem[6:] for path in sorted(folder.glob("bench_*.py"))]
    print("| Work | Cardhall | Peer | Ratio | Target | |\n|---|--:|--:|--:|--:|---|", flush=True)
    runs = [subprocess.run([sys.executable, folder / f"bench_{name}.py"]) for name in names]
    return int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main())
