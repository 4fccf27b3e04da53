"""What was written against a release keeps working. Never regenerate a release's file.

It holds the release's lesson cells with what they printed, and its explorers' settings.
"""

import json
from pathlib import Path

import pytest

from helpers import explorers

RELEASE = json.loads(Path(__file__).with_name("b446eda.json").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASE["lessons"])
def test_a_released_lesson_runs_unchanged_and_prints_the_same(name, capsys):
    names = {}
    for cell in RELEASE["lessons"][name]:
        *before, last = cell["source"].split("\n")
        shows = last.startswith(("explorers.", "figures."))
        exec("\n".join(before) if shows else cell["source"], names)
        assert capsys.readouterr().out == cell["printed"]
        if shows and "YourData" not in last:
            assert eval(last, names).figure().axes
        elif shows:
            assert eval(last, names).widget.children
        capsys.readouterr()


@pytest.mark.parametrize("name", RELEASE["explorers"])
def test_a_released_explorer_keeps_its_defaults_presets_and_ranges(name):
    released, explorer = RELEASE["explorers"][name], getattr(explorers, name)()
    assert explorer.values == released["opening"]
    assert set(released["presets"]) <= set(explorer.presets)
    for preset, values in released["presets"].items():
        explorer.set(preset)
        assert explorer.values == values
    for setting, values in released["allowed"].items():
        assert [explorer._checked({setting: value})[setting] for value in values] == values
