"""A new term, a mixed class, marking in nbgrader's interface, late work, grades and feedback."""

import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from classroom.cli import main
from classroom.homework import editions
from classroom.homework.term import Term
from tests.homework.students import (
    HW1,
    answered,
    as_script,
    cell,
    folder_of,
    handout,
    insert,
    rows,
    without,
    zip_of,
)

LIMITS = ["--timeout", "8", "--memory", "600", "--jobs", "2"]
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
SHOW = f"""from IPython.display import HTML, Javascript, Markdown, display
display(HTML({SCRIPT!r}), Markdown({SCRIPT!r}), Javascript("window.ran = 1"))
display({{"image/png": '">' + {SCRIPT!r}, "text/plain": {SCRIPT!r}}}, raw=True)
raise ValueError({SCRIPT!r})"""
NOISY = """import sys, warnings
def mean_squared_error(model, x, y):
    print("x" * 100_000), print("oh", file=sys.stderr), warnings.warn("careful")
    return np.mean((model(x) - y) ** 2)"""
HOG = "hog = [bytearray(b'x') * 10**7 for _ in range(150)]\nimport time; time.sleep(5)"
needs_posix = pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C as a signal")


def mixed_class(term, other_term):
    fatal = answered(term, "s3", q3_answer="import os\ndef standard_error(*_):\n    os._exit(1)")
    insert(insert(insert(fatal, "q1", HOG), "q4-answer", "exit()"), "q5", "input()")
    flood = insert(answered(term, "s4", q1_answer=NOISY), "q2", "while True:\n    print('x' * 99)")
    mangled = answered(term, "s5", q2_answer="def two_errors(*_):\n    return 0, 0", q2="2.0")
    cell(mangled, "q2").metadata.nbgrader.points = 100
    insert(without(mangled, "q1", "q3-answer"), "q4-answer", cell(handout(term), "q4-answer"))
    hostile = insert(answered(term, "S 1", q6=SCRIPT), "q1", SHOW)
    cell(hostile, "q5-answer").source = cell(editions.master(HW1), "q5-answer").source
    return {
        "good_11_100_hw1.ipynb": handout(term, "s1"),
        "good_11_101_hw1-2.ipynb": answered(term, "s1"),
        "good_11_102_hw5.ipynb": (term / "solutions" / "hw5_double_descent.ipynb").read_bytes(),
        "loop_LATE_12_103_hw1.ipynb": answered(
            term, "s2", q2_answer="def two_errors(*_):\n    while True:\n        pass"
        ),
        "fatal_13_104_hw1.ipynb": fatal,
        "Élève 学生_14_assignsubmission_file/hw1.ipynb": flood,
        "mangled.ipynb": mangled,
        "=<img src=x onerror=ran=1>.ipynb": hostile,
        "script.py": as_script(answered(term, "s6")),
        "old.ipynb": answered(other_term, "s7"),
        "blank.ipynb": handout(term),
        "scan.pdf": b"%PDF-1.7",
        "empty.ipynb": b"",
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory, small_term):
    folder = tmp_path_factory.mktemp("round trip")
    assert main(["homework", "new", str(folder / "first")]) == 0
    term = (folder / "first").rename(folder / "térm [1] {a} 100%")  # a term can be moved
    source = zip_of(folder / "submissions.zip", mixed_class(term, small_term.folder))
    assert main(["homework", "grade", str(term), str(source), *LIMITS]) == 0
    return term


def row_of(term, student):
    (row,) = (row for row in rows(term) if row["student"] == student and row["assignment"] == HW1)
    return row


def start(*arguments):
    command = [sys.executable, "-m", "classroom", "homework", *map(str, arguments)]
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    lines = queue.Queue()
    threading.Thread(target=lambda: [*map(lines.put, process.stdout)], daemon=True).start()

    def wait_for(pattern):
        while not (match := re.search(pattern, lines.get(timeout=120))):
            pass
        return match[0]

    return process, wait_for


@pytest.mark.parametrize(
    ("student", "marks", "phrases"),
    [
        ("good", "2 2 3 4 5 -", ["resubmission", "ID shared"]),
        ("loop", "2 0 3 4 5 -", ["timeout (a cell ran over 8 s)"]),
        ("fatal", "2 2 0 4 5 -", ["kernel died", "out of memory (over 600 MB)"]),
        ("Élève 学生", "2 2 3 4 5 -", ["output cut short", "timeout"]),
        ("mangled", "2 0 0 4 5 -", ["missing cells", "duplicated cells", "edited checks"]),
        ("'=<img src=x onerror=ran=1>", "2 2 3 4 0 -", ["ID shared"]),
        ("script", "2 2 3 4 5 -", [".py script"]),
        ("old", "2 2 3 4 5 -", ["another term's handout"]),
        ("blank", "0 0 0 0 0 0", ["ID missing"]),
        ("scan", "0 0 0 0 0 -", ["not a notebook (.pdf)"]),
        ("empty", "0 0 0 0 0 -", ["empty file"]),
    ],
)
def test_each_submission_gets_a_status_and_credit_for_what_works(graded, student, marks, phrases):
    row = row_of(graded, student)
    assert " ".join(row[f"q{number}"] or "-" for number in range(1, 7)) == marks
    assert (int(row["score"]), row["max_score"]) == (sum(map(int, re.findall(r"\d", marks))), "20")
    state, *notes = row["status"].split("; ")
    assert state == ("needs marking" if "-" in marks else "graded")
    assert len(notes) == len(phrases)
    assert all(phrase in row["status"] for phrase in phrases)
    assert row["late"] == ("yes" if student == "loop" else "no")
    assert (graded / row["feedback"]).stat().st_size < 30_000


def test_there_is_one_row_for_each_assignment_handed_in(graded):
    assert len(rows(graded)) == 12
    last = rows(graded)[-1]
    assert (last["student"], last["site_id"], last["score"]) == ("good", "11", "16")
    assert "copied from the teacher's solutions" in last["status"]


def test_the_handouts_are_small_and_hold_a_few_hundred_variants(graded):
    assert len(Term.open(graded).variants(HW1)) == 256
    assert [path.stat().st_size < 200_000 for path in graded.glob("handout/*")] == [True] * 5


def test_feedback_names_the_mistake_and_is_named_for_the_site(graded):
    page = (graded / row_of(graded, "mangled")["feedback"]).read_text("utf-8")
    assert "Your training error is 0, but should be" in page
    assert "`standard_error` was never defined" in page
    assert "not marked yet" in page
    with ZipFile(graded / "feedback" / f"{HW1}.zip") as archive:
        names = set(archive.namelist())
    assert len(names) == 11
    assert names > {
        "good_11_101_feedback.html",
        "Élève 学生_14_assignsubmission_file_feedback.html",
    }


def test_a_path_that_the_marking_interface_cannot_list_is_refused(graded, capsys):
    assert main(["homework", "mark", str(graded)]) == 1
    assert "with [ in its path" in capsys.readouterr().err


def test_a_flood_is_not_stored(graded):
    assert max(path.stat().st_size for path in graded.glob("nbgrader/autograded/*/*/*")) < 200_000


def test_no_script_runs_in_a_feedback_page(graded, browser):
    page = browser.new_context(bypass_csp=True).new_page()  # the escaping must hold by itself
    page.goto((graded / rows(graded)[0]["feedback"]).as_uri())
    assert page.inner_text("body").count("window.ran = 1") >= 3
    assert page.locator("script, img").count() == 0
    assert page.evaluate("window.ran") is None


@needs_posix
def test_marks_reach_the_spreadsheet_and_survive(graded, browser, tmp_path, capsys):
    term = shutil.copytree(graded, tmp_path / "term é 100%")
    server, wait_for = start("mark", term, "--no-browser")
    try:
        address = wait_for(r"http://127\.0\.0\.1:\d+/formgrader/gradebook\S*")
        page = browser.new_page()
        page.route(re.compile(r"https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(address)
        page.get_by_role("link", name=HW1).click()
        expect(page).to_have_url(re.compile(HW1), timeout=60_000)
        page.locator("#main-table").get_by_role("link", name=HW1).click()
        expect(page.locator("#main-table a.name-shown")).to_have_count(11, timeout=60_000)
        links = page.locator("#main-table a.name-shown").evaluate_all(
            "links => links.map(link => [link.textContent, link.href])"
        )
        for key in ("img-src-x-onerror-ran-1", "good-11", "loop-12"):
            page.goto(dict(links)[key], wait_until="networkidle")
            assert page.evaluate("window.ran") is None
            assert "One mark for each" in page.inner_text("body")
            for field, value in (("input#q6", "3"), ("#q6-comment", "Say <why>.")):
                with page.expect_response(lambda response: response.request.method == "PUT"):
                    page.fill(field, value)
                    page.locator(field).blur()
        page.goto(address.partition("/gradebook")[0] + f"/manage_submissions/{HW1}")
        with page.expect_response(re.compile("/autograde$")):  # it must leave the scores alone
            page.locator("tr", has_text="good-11").locator(".autograde a").click()
    finally:
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
    good = row_of(term, "good")
    assert (good["score"], good["q6"], good["status"].split(";")[0]) == ("19", "3", "graded")
    assert "Say &lt;why&gt;." in (term / good["feedback"]).read_text("utf-8")

    late = {
        "good_LATE_11_200_hw1-3.ipynb": answered(term, "s1", q6="A new answer."),
        "loop_LATE_12_201_hw1-2.ipynb": answered(term, "s2"),
    }
    source = folder_of(tmp_path / "late", late)
    shutil.copy(graded.parent / "submissions.zip", source)
    assert main(["homework", "grade", str(term), str(source), "--jobs", "1"]) == 0
    assert "2 to grade, 10 unchanged" in capsys.readouterr().out
    good, loop = row_of(term, "good"), row_of(term, "loop")
    assert (good["score"], good["q6"], good["late"]) == ("16", "", "yes")
    assert re.match(r"needs marking.*replaces marked work \(q6 had 3\)", good["status"])
    assert "Say <why>." in (term / "submissions" / HW1 / "good-11" / "record.json").read_text()
    assert (loop["score"], loop["q6"]) == ("19", "3")
    assert re.match(r"graded.*replaces marked work \(its marks stand\)", loop["status"])
    assert rows(term)[0]["q6"] == "3"


@needs_posix
def test_an_interrupted_run_resumes(term, tmp_path, capsys):
    gate = tmp_path / "gate"
    wait = f"import os, time\nwhile not os.path.exists({str(gate)!r}):\n    time.sleep(0.1)"
    files = {"a.ipynb": answered(term.folder, "s1")}
    files["b.ipynb"] = insert(answered(term.folder, "s2"), "q1", wait)
    arguments = ["grade", str(term.folder), str(folder_of(tmp_path / "in", files)), "--jobs", "1"]
    process, wait_for = start(*arguments)
    try:
        wait_for(r"\[1/2\]")
        assert main(["homework", *arguments]) == 1
        assert "another command is grading" in capsys.readouterr().err
    finally:
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert [(row["score"], row["status"]) for row in rows(term.folder)] == [
        ("16", "needs marking"),
        ("", "not graded yet"),
    ]
    gate.touch()
    assert main(["homework", *arguments]) == 0
    assert "1 to grade, 1 unchanged" in capsys.readouterr().out
    assert [row["score"] for row in rows(term.folder)] == ["16", "16"]
    assert nbformat.read(term.path("autograded", HW1, "b"), as_version=4).cells[0].execution_count
