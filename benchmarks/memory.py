"""A kernel's resident memory with each lesson run, after 1,000 moves, and after reruns."""

from itertools import cycle, islice
from typing import Any

import nbformat

from benchmarks.measure import against, header, kernel, row
from benchmarks.sliders import positions, sliders
from classroom.refresh import LESSONS

RESIDENT = "psutil.Process().memory_info().rss / 1e6"


def move_everything(outputs: dict[int, Any], moves: int) -> None:
    """Runs in the kernel: sweep every slider of every explorer, again and again."""
    steps = [
        (widget, value)
        for explorer in outputs.values()
        if hasattr(explorer, "_controls")
        for widget in sliders(explorer).values()
        for value in [*positions(widget), widget.value]
    ]
    for widget, value in islice(cycle(steps), moves):
        widget.value = value


def main() -> None:
    header("Lesson", "Fully run, MB", "Growth over 1,000 moves", "1,000 more", "20 reruns")
    totals, growths = [], []
    for lesson in LESSONS[1:]:
        cells = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
        with kernel() as run:
            for cell in cells:
                run(cell.source, cell=cell.id)
            run("[getattr(output, 'readout', None) for output in Out.values()]  # finish slow work")
            total = run("import psutil", RESIDENT)
            before = run("from benchmarks.memory import move_everything", RESIDENT)
            moved = run("move_everything(Out, 1000)", RESIDENT)
            again = run("move_everything(Out, 1000)", RESIDENT)  # by now the caches are full
            cell = next(cell for cell in cells if cell.source.startswith("explorers."))
            rerun = [run(cell.source, RESIDENT, cell.id) for _ in range(20)][-1]
        changes = moved - before, again - moved, rerun - again
        row(lesson.stem, f"{total:.0f}", *(f"{change:.1f}" for change in changes))
        totals.append(total)
        growths.append(moved - before)
    print(f"\nLargest kernel {max(totals):.0f} MB ({against(max(totals), 250)}).")
    print(f"Largest growth {max(growths):.1f} MB ({against(max(growths), 10)}).")


if __name__ == "__main__":
    main()
