"""The actions of `generalization homework` that make a term."""

import argparse
from pathlib import Path

from classroom.extras import require


def add_actions(actions: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "make a term's handouts and solutions"
    new = actions.add_parser("new", help=summary, description=summary)
    new.add_argument("term", type=Path, metavar="TERM", help="the term's folder")
    new.set_defaults(run=_new)


def _new(arguments: argparse.Namespace) -> None:
    require("homework", "nbgrader", "psutil")
    from classroom.homework.making import create_term

    term = create_term(arguments.term)
    print(f"Post the files in {term.folder / 'handout'}, and keep the rest private.")
