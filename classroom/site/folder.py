"""Put a finished site into its folder, beside whatever the teacher keeps there."""

import shutil
from contextlib import suppress
from pathlib import Path

from classroom.errors import CommandError

# The marker tells our own output from a folder that we must not write in. Its first line is its
# format. Later lines, if there are any, name the files that the last build wrote.
MARKER = ".generalization-site"
FORMAT = "format 1"


def check(out: Path) -> None:
    if (out / MARKER).is_file():
        if _marker(out)[:1] not in ([], [FORMAT]):
            raise CommandError(f"{out} was made by a later release. Name another folder.")
    elif out.exists() and (out.is_file() or any(out.iterdir())):
        raise CommandError(f"{out} holds something else. Name a new or empty folder.")


def publish(draft: Path, out: Path) -> None:
    """Copy the draft in, and remove what an earlier build wrote and this one did not."""
    written = _files(draft)
    earlier = set(_marker(out)[1:]) & _files(out) if (out / MARKER).exists() else set()
    out.mkdir(parents=True, exist_ok=True)
    _mark(out, written | earlier)  # so that the next build can finish an interrupted one
    shutil.copytree(draft, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in earlier - written:
        (out / name).unlink()
        with suppress(OSError):  # unless they are empty now, its folders stay
            for parent in Path(name).parents[:-1]:
                (out / parent).rmdir()
    _mark(out, written)


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _marker(out: Path) -> list[str]:
    return (out / MARKER).read_text("utf-8", errors="replace").splitlines()


def _mark(out: Path, names: set[str]) -> None:
    (out / MARKER).write_text("\n".join([FORMAT, *sorted(names), ""]), "utf-8")
