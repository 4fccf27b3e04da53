"""Ten students on a real JupyterHub: follow an nbgitpuller link, run lesson 2, move sliders.

It needs git, npm (for the hub's proxy) and Chromium, and sends nothing beyond loopback.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
import requests
import websocket
from jupyter_client.session import Session

from benchmarks.measure import ROOT, header, milliseconds, row
from tests.browser.lab import chromium

STUDENTS, MOVES, SECONDS_APART = [f"student-{i}" for i in range(10)], 60, 0.5
LESSON, SECRET = "course/notebooks/02_u_curve.ipynb", secrets.token_hex(16)
AUTHORIZED = {"Authorization": f"token {SECRET}"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def jupyterhub(folder: Path) -> Iterator[tuple[str, psutil.Process]]:
    subprocess.run(
        ["npm", "install", "--silent", "--prefix", folder, "configurable-http-proxy@4"], check=True
    )
    ports, proxy = (
        [free_port() for _ in range(3)],
        folder / "node_modules/.bin/configurable-http-proxy",
    )
    environment = os.environ | {
        "BENCHMARK_HUB": json.dumps({"ports": ports, "proxy": str(proxy), "secret": SECRET}),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    command = [sys.executable, "-m", "jupyterhub", "-f", str(ROOT / "benchmarks/hub_config.py")]
    with open(folder / "log", "w") as log:
        hub = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while "is now running" not in (said := (folder / "log").read_text()):
            if hub.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterHub did not start:\n{said}")
            time.sleep(0.5)
        yield f"http://127.0.0.1:{ports[0]}", psutil.Process(hub.pid)
    finally:
        hub.terminate()  # it stops its proxy and the students' servers
        hub.wait(120)


def follow_link(browser: Any, url: str, name: str) -> None:
    branch = subprocess.check_output(["git", "branch", "--show-current"], cwd=ROOT, text=True)
    link = {"repo": ROOT.as_uri(), "branch": branch.strip(), "targetPath": "course"}
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(
        f"{url}/hub/user-redirect/git-pull?{urlencode(link | {'urlpath': f'lab/tree/{LESSON}'})}"
    )
    page.fill("[name=username]", name)
    page.fill("[name=password]", SECRET)
    page.keyboard.press("Enter")
    page.locator(".jp-Notebook").get_by_role("heading", name="2. The U-curve").wait_for()
    page.close()


class Student:
    """Speaks to a kernel through the hub's proxy, as JupyterLab does."""

    def __init__(self, url: str, name: str) -> None:
        def call(method: str, route: str, **body: Any) -> Any:
            address = f"{url}/user/{name}/api/{route}"
            reply = requests.request(method, address, headers=AUTHORIZED, json=body, timeout=120)
            reply.raise_for_status()
            return reply.json()

        # This finds the kernel that opening the lesson started, if it is there yet.
        kernel = call("POST", "sessions", path=LESSON, type="notebook", kernel={})["kernel"]["id"]
        address = f"{url.replace('http', 'ws')}/user/{name}/api/kernels/{kernel}/channels"
        self.socket = websocket.create_connection(address, header=AUTHORIZED, timeout=120)
        self.session, self.sliders, self.picture_bytes = Session(), [], []  # type: ignore[var-annotated]
        for cell in call("GET", f"contents/{LESSON}")["content"]["cells"]:
            if cell["cell_type"] == "code":
                for message in self.send("execute_request", code=cell["source"], silent=False):
                    state = message["content"].get("data", {}).get("state", {})
                    if state.get("_model_name") == "IntSliderModel":
                        self.sliders.append(message["content"]["comm_id"])

    def send(self, kind: str, **content: Any) -> list[dict]:
        """Send one message, and return all that the kernel says until it is idle again."""
        request = self.session.msg(kind, content)
        answers: list[dict] = []
        self.socket.send(json.dumps(request | {"channel": "shell"}, default=str))
        while True:
            message = json.loads(self.socket.recv())
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                assert message["header"]["msg_type"] != "error", message["content"]
                if message["content"].get("execution_state") == "idle":
                    return answers
                answers.append(message)

    def move(self, step: int) -> None:
        """The second explorer's degree and sample size, in turn. The first is for a sketch."""
        value = (2, 21)[step % 2] + step // 2 % 18
        update = {"method": "update", "state": {"value": value}, "buffer_paths": []}
        answers = self.send("comm_msg", comm_id=self.sliders[2 + step % 2], data=update)
        states = [answer["content"].get("data", {}).get("state", {}) for answer in answers]
        (frame,) = (state["frame"] for state in states if "frame" in state)
        self.picture_bytes.append(len(json.dumps(frame)))

    def explore(self) -> list[float]:
        waits, rng = [], np.random.default_rng()
        for step in range(MOVES):
            time.sleep(rng.uniform(0, 2 * SECONDS_APART))
            waits.append(milliseconds(lambda step=step: self.move(step)))  # type: ignore[misc]
        return waits


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, jupyterhub(Path(folder)) as (url, hub):
        with chromium() as browser:
            for name in STUDENTS:
                follow_link(browser, url, name)
        with ThreadPoolExecutor(len(STUDENTS)) as pool:
            start, before = time.monotonic(), cpu_seconds([hub, *hub.children(recursive=True)])
            students = list(pool.map(lambda name: Student(url, name), STUDENTS))
            elapsed, everything = time.monotonic() - start, [hub, *hub.children(recursive=True)]
            ran = cpu_seconds(everything)
            waits = np.concatenate(list(pool.map(Student.explore, students)))
            moved = cpu_seconds(everything)
        theirs = [process for process in everything if "JUPYTERHUB_USER" in process.environ()]
        resident, shared = np.sum(
            [(m.rss, m.pss) for m in (p.memory_full_info() for p in theirs)], 0
        )
        own = sum(process.memory_info().rss for process in everything if process not in theirs)
    count, pictures = len(STUDENTS), np.concatenate([s.picture_bytes for s in students])
    header("Measure", "Value")
    row("Memory per student, resident", f"{resident / count / 1e6:.0f} MB")
    row("The same, with shared libraries divided among them", f"{shared / count / 1e6:.0f} MB")
    row("Memory of the hub and its proxy", f"{own / 1e6:.0f} MB")
    row("CPU time to run the lesson", f"{(ran - before) / count:.1f} s")
    row("Wait when all ten run it at once", f"{elapsed:.0f} s")
    row("CPU time per slider move", f"{1000 * (moved - ran) / len(waits):.0f} ms")
    row(
        "Wait for a picture: median, 95th percentile",
        "{:.0f} ms, {:.0f} ms".format(*np.percentile(waits, [50, 95])),
    )
    row("Size of a picture", f"{pictures.mean() / 1000:.0f} kB")


if __name__ == "__main__":
    main()
