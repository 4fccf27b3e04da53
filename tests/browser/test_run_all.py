"""Run All leaves a lesson's reader at its top, and any other notebook as JupyterLab would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyterlab_server.config import get_federated_extensions
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from classroom.refresh import METADATA
from tests.browser.talk import PATIENCE
from tests.classroom.serving import serving

pytestmark = pytest.mark.slow


def write(path):
    cells = [new_markdown_cell("# The top"), new_code_cell("import helpers")]
    for _ in range(8):
        cells += [new_markdown_cell("A line.\n\n" * 10), new_code_cell("print('output\\n' * 8)")]
    cells += [new_code_cell("open('done', 'w').close()"), new_markdown_cell("The end")]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), path)


def run_all(page):
    page.locator(".lm-MenuBar").get_by_text("Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()


def restart_and_run_all(page):
    page.locator(".jp-Toolbar [data-command='notebook:restart-run-all']:visible").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()


def finish(run, page, done):
    page.locator(".jp-StatusBar-Widget").get_by_text("Idle").wait_for()
    run(page)
    for _ in range(PATIENCE // 200):
        if done.exists():
            break
        page.wait_for_timeout(200)
    done.unlink()
    page.wait_for_timeout(1000)  # for a late jump, if there is to be one


def test_a_lesson_starts_at_the_top_and_no_other_notebook_does(browser, tmp_path):
    write(tmp_path / "00_start_here.ipynb")
    write(tmp_path / "mine.ipynb")
    with serving([sys.executable, "-m", "classroom", "lab", "."], tmp_path) as (address, _):
        page = browser.new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        active = page.locator(".jp-Cell.jp-mod-active").last
        top = page.locator("h1:visible", has_text="The top")
        for run in [run_all, restart_and_run_all]:
            finish(run, page, tmp_path / "done")
            expect(active).to_contain_text("The top")
            expect(top).to_be_in_viewport()
            top.hover()
            page.mouse.wheel(0, 1500)
            expect(top).not_to_be_in_viewport()
        page.locator(".jp-DirListing-item", has_text="mine.ipynb").dblclick()
        expect(page).to_have_title(re.compile("mine"), timeout=PATIENCE)
        finish(run_all, page, tmp_path / "done")
        expect(active).to_contain_text("The end")
        page.close()


@pytest.mark.skipif(os.name == "nt", reason="Binder runs on Linux")
def test_binder_gets_the_plugin(tmp_path):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path), "PATH": path}
    subprocess.run("binder/postBuild", cwd=Path(__file__).parents[2], env=environment, check=True)
    assert "generalization-notebooks" in get_federated_extensions([str(tmp_path / "labextensions")])
