"""Runs in a lesson's kernel during a build, and shows pictures and explorers as data for a page."""

from contextlib import suppress
from typing import Any

from IPython.display import display

from classroom.site import recipes, session
from helpers.explorers import events
from helpers.explorers.frame import Explorer
from helpers.figures.picture import Picture

STILL = "application/vnd.generalization.still+json"
EXPLORER = "application/vnd.generalization.explorer+json"


def start(shell: Any) -> None:
    def show_still(picture: Picture) -> None:
        display({STILL: {"still": picture.html()}}, raw=True)

    def show_explorer(explorer: Explorer) -> None:
        cells = shell.history_manager.input_hist_parsed[2:]  # after a blank and this recorder
        display({EXPLORER: record(explorer, cells)}, raw=True)

    shell.display_formatter.ipython_display_formatter.for_type(Picture, show_still)
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, show_explorer)


def record(explorer: Explorer, cells: list[str]) -> dict[str, Any]:
    """`cells` is the code that has run so far. The last cell shows the explorer."""
    scene = explorer._finished()
    recipe, lacks = _recipe(explorer, cells)
    return {
        "name": type(explorer).__name__,
        "still": Picture(scene).html() if scene.panels else "",
        "opening": events.frame(explorer) | explorer.describe(),
        "recipe": recipe,
        "lacks": lacks,
    }


def _recipe(explorer: Explorer, cells: list[str]) -> tuple[str, list[str]]:
    """The least code that is seen to rebuild the explorer, or else the modules that prevent it."""
    for recipe in recipes.shortest(cells), recipes.whole(cells):
        if lacks := recipes.missing_modules(recipe):
            return "", lacks
        if recipes.is_plain_call(recipe):
            return recipe, []
        with suppress(Exception):
            twin = session.cook(recipe)
            twin._finished()
            if events.frame(twin) == events.frame(explorer):
                return recipe, []
    return "", []
