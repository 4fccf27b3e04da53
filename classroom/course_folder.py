"""Keep a learner's own copy of the notebooks up to date, without touching their work."""

import json
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from classroom.errors import CommandError
from classroom.saving import save

NOTEBOOKS = Path(str(files("classroom.notebooks")))
DEFAULT_FOLDER = Path("generalization-course")

# The record holds the checksum of each notebook as we copied it, so that an edit shows.
RECORD = ".generalization.json"
FORMAT = 1


def lessons(folder: Path = NOTEBOOKS) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def numbered() -> dict[int, str]:
    """Each lesson's file name, by its number."""
    return {int(path.name[:2]): path.name for path in lessons()}


def practice_copies(folder: Path = NOTEBOOKS) -> list[Path]:
    return sorted(folder.glob("homework/*.ipynb"))


def update(folder: Path, source: Path = NOTEBOOKS) -> None:
    """Add what is missing, replace what is outdated and untouched, and say what was done."""
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file. Name a folder for the lessons.")
    if folder.exists() and folder.samefile(source):
        return  # a clone works on its own notebooks
    copied = _read_record(folder)
    added: list[str] = []
    replaced: list[str] = []
    kept: list[str] = []
    for original in lessons(source) + practice_copies(source):
        name, content = original.relative_to(source).as_posix(), original.read_bytes()
        copy, newest = folder / name, sha256(content).hexdigest()
        present = sha256(copy.read_bytes()).hexdigest() if copy.exists() else None
        if present not in (None, newest, copied.get(name)):
            if copied.get(name) != newest:
                kept.append(name)
            continue
        if present != newest:
            save(copy, content)  # half a notebook would pass for an edited one
            (replaced if present else added).append(name)
        copied[name] = newest
    save(folder / RECORD, json.dumps({"format": FORMAT, "copied": copied}, indent=1).encode())

    if added:
        print(f"Copied {added[0] if len(added) == 1 else f'{len(added)} notebooks'} to {folder}.")
    if replaced:
        print("Updated, since you had not changed them:", *replaced, sep="\n  ")
    if kept:
        print("These have newer versions, but your copies have changed and were kept:")
        print(*(f"  {name}" for name in kept), sep="\n")
        print("To get a newer version, rename your copy and run this command again.")


def _read_record(folder: Path) -> dict[str, str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] > FORMAT:
            raise CommandError(
                f"{folder} was made by a later release. Update the course, or name another folder."
            )
        return dict(record["copied"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # with no usable record, every notebook that differs counts as edited
