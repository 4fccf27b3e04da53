"""`generalization present`: show lessons as slides, with their cells already run."""

import argparse

from classroom import course_folder, lab
from classroom.extras import require


def add_command(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "show one or more lessons as slides with live sliders"
    parser = subparsers.add_parser(
        "present", help=summary, description=summary, epilog=lab.JUPYTER_OPTIONS
    )
    numbers = list(course_folder.numbered())
    parser.add_argument(
        "lessons",
        type=int,
        nargs="+",
        choices=numbers,
        metavar="N",
        help=f"the lessons, up to {numbers[-1]}, in the order of the talk",
    )
    lab.add_folder_argument(parser, "--dir", nargs=None)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    require("slides", "voila")
    course_folder.update(arguments.dir)
    print("The slides start when the first lesson has run. Press O there to see the keys.")
    settings = {
        "ServerApp.jpserver_extensions": "classroom.slides=True",
        "ServerApp.ip": "127.0.0.1",  # whatever a configuration file says: a hall's network is open
    }
    page = f"/slides/{'-'.join(map(str, arguments.lessons))}"
    lab.launch(arguments.dir, page, arguments.jupyter, settings)
