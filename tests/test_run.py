"""`run.py` repairs an install that was cut short. The real pip runs, offline, on tiny wheels."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import run

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import shutil

def build_editable(folder, *_, **__):
    shutil.copy("course-1-py3-none-any.whl", folder)
    return "course-1-py3-none-any.whl"
"""
# Ctrl-C reaches pip and run.py alike, just as pip is about to write the page.
CTRL_C = """
import os, signal, sys

def interrupt(event, arguments):
    if event == "open" and str(arguments[0]).endswith("page.html"):
        os.kill(os.getppid(), signal.SIGINT)
        raise KeyboardInterrupt

sys.addaudithook(interrupt)
"""


def make_wheel(folder, name, files, metadata=""):
    info = f"{name}-1.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_is_repaired_by_the_next_run(tmp_path):
    shutil.copy(run.__file__, tmp_path)
    for name, text in {
        "requirements.txt": "",
        "pyproject.toml": PYPROJECT,
        "backend.py": BACKEND,
        "ctrl_c/sitecustomize.py": CTRL_C,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    make_wheel(tmp_path, "lab", {"lab-1.data/data/share/page.html": "the page"})
    show = {"classroom.py": "print(open('.venv/share/page.html').read())"}
    make_wheel(tmp_path, "course", show, "Requires-Dist: lab\n")

    def start(**variables):
        offline = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)} | variables
        command = [sys.executable, "run.py"]
        return subprocess.run(command, cwd=tmp_path, env=offline, capture_output=True, text=True)

    stopped = start(PYTHONPATH=str(tmp_path / "ctrl_c"))
    assert "Run the same command again" in stopped.stderr and "Traceback" not in stopped.stderr
    assert list(tmp_path.glob(".venv/lib/*/site-packages/lab-1.dist-info"))
    assert start().stdout.endswith("the page\n")
    assert start().stdout == "the page\n"


@pytest.mark.parametrize(
    "folder, record, whole",
    [
        ("lab-1.dist-info", "lab-1.dist-info/INSTALLER,sha256=0,4\n", True),
        ("lab-1.dist-info", "lab-1.data/data/page.html,,\n", False),  # still the wheel's own
        ("lab-1.dist-info", None, False),
        ("~ab-1.dist-info", "lab-1.dist-info/INSTALLER,sha256=0,4\n", False),  # an upgrade
    ],
)
def test_only_unfinished_packages_are_forgotten(folder, record, whole, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "ENV", tmp_path)
    library = tmp_path / Path("Lib" if os.name == "nt" else "lib/python3", "site-packages")
    for name, text in {folder: record, "mine-1.dist-info": "mine-1.dist-info/INSTALLER,,"}.items():
        (library / name).mkdir(parents=True)
        if text:
            (library / name / "RECORD").write_text(text)
    stamps = [tmp_path / "installed", tmp_path / "installed[site]"]
    for stamp in stamps:
        stamp.touch()
    run.forget_unfinished()
    assert [path.exists() for path in [library / folder, *stamps]] == [whole] * 3
    assert (library / "mine-1.dist-info").exists()
