"""Each lesson from top to bottom, and the wait for lesson 8's first pictures."""

from functools import partial

import nbformat

from benchmarks.measure import against, header, kernel, milliseconds, row
from classroom.refresh import LESSONS, executed


def main() -> None:
    header("Lesson", "Seconds, with the kernel's start and all training")
    seconds = [milliseconds(partial(executed, lesson)) / 1000 for lesson in LESSONS[1:]]
    for lesson, taken in zip(LESSONS[1:], seconds, strict=True):
        row(lesson.stem, f"{taken:.1f}")
    print(f"\nThe longest takes {max(seconds):.0f} s ({against(max(seconds), 30)}).\n")

    header("Cell of lesson 8", "Seconds to its first picture", "The same in a new kernel")
    cells = [c.source for c in nbformat.read(LESSONS[8], 4).cells if c.cell_type == "code"]
    waits = []
    with kernel() as run:
        for cell in cells:
            wait = milliseconds(partial(run, cell)) / 1000
            if cell.startswith("explorers."):
                row(f"`{cell}`", f"{wait:.2f}", f"{alone(cell):.2f}")
                waits.append(wait)
    print(f"\nThe longest wait in the lesson is {max(waits):.2f} s ({against(max(waits), 1)}).")


def alone(cell: str) -> float:
    """With no earlier picture to have loaded Matplotlib."""
    with kernel() as run:
        run("from helpers import explorers")
        return milliseconds(partial(run, cell)) / 1000


if __name__ == "__main__":
    main()
