"""Time `homework new` with all of the course's assignments, proofs included.

python -m benchmarks.authoring
"""

import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.measure import against
from classroom import cli


def processor_seconds() -> float:
    """Of this process and all its descendants, living or ended."""
    root = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in [root, *root.children(recursive=True)])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        assert cli.main(["homework", "new", scratch]) == 0
        elapsed = time.perf_counter() - start
        count = len(list(Path(scratch, "handout").iterdir()))
    print(
        f"\n{count} assignments: {elapsed:.0f} s ({against(elapsed, 60)}), "
        f"and {processor_seconds():.0f} s of processor time"
    )


if __name__ == "__main__":
    main()
