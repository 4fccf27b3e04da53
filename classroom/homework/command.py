"""`generalization homework`. Each action imports its tools only when it runs."""

import argparse
import io
import os
import sys
from pathlib import Path

from classroom.extras import require
from classroom.homework import authoring_command
from classroom.homework.limits import Limits


def add_command(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "set homework, mark a class and write feedback"
    parser = subparsers.add_parser("homework", help=summary, description=summary)
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=summary, description=summary)
        parser.add_argument("term", type=Path, metavar="TERM", help="the term's folder")
        return parser

    authoring_command.add_actions(actions)

    grade = action("grade", "mark submissions, then write grades.csv and the feedback pages")
    grade.set_defaults(run=_grade)
    grade.add_argument(
        "submissions",
        type=Path,
        nargs="?",
        metavar="SUBMISSIONS",
        help="a folder, a zip or one file; leave it out to resume or to rewrite the results",
    )
    grade.add_argument(
        "--assignment",
        type=int,
        choices=range(1, 6),
        help="where to put files that do not say which assignment they are",
    )
    grade.add_argument(
        "--again", action="store_true", help="run graded work again (your own marks are kept)"
    )
    for flag, metavar, default, meaning in [
        ("--timeout", "SECONDS", Limits.cell_seconds, "time allowed for one cell"),
        ("--memory", "MB", Limits.megabytes, "memory allowed for one notebook"),
        ("--jobs", "N", min(os.cpu_count() or 1, 4), "notebooks to run at once"),
    ]:
        explanation = f"{meaning} (default: {default})"
        grade.add_argument(flag, type=_positive, metavar=metavar, default=default, help=explanation)

    mark = action("mark", "open nbgrader's interface to mark the written answers")
    mark.set_defaults(run=_mark)
    mark.add_argument("--no-browser", action="store_true", help="only print the address")
    mark.add_argument("--port", type=_positive, help="the port to serve on")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _get_ready() -> None:
    require("homework", "nbgrader", "psutil")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name in another script must not stop a run


def _grade(arguments: argparse.Namespace) -> None:
    _get_ready()
    from classroom.homework.workers import warm_up

    warm_up("classroom.homework.autograde")
    from classroom.homework.grading import grade
    from classroom.homework.term import Term

    grade(
        Term.open(arguments.term),
        arguments.submissions,
        assignment=arguments.assignment,
        again=arguments.again,
        limits=Limits(arguments.timeout, arguments.memory),
        jobs=arguments.jobs,
    )


def _mark(arguments: argparse.Namespace) -> None:
    _get_ready()
    from classroom.homework.formgrader import mark
    from classroom.homework.term import Term

    mark(Term.open(arguments.term), browser=not arguments.no_browser, port=arguments.port)
