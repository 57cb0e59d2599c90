"""One command marks a folder of notebooks, and gives each the points that its own check gives in a kernel."""

import csv
import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
LESSON = CHECKOUT / "tutorials" / "01_reading_a_tree.py"
RIGHT = (LESSON.parent / "solutions" / LESSON.name).read_text(encoding="utf-8")
WRONG = (Path(__file__).parent / "wrong" / LESSON.name).read_text(encoding="utf-8")
SECONDS = 10

# The cell that takes the place of the second exercise, and its points.
# The first exercise is right in every notebook.
ANSWERS = {
    "right": (RIGHT, 1),
    "wrong": (WRONG.replace("storm_tree", "unused"), 0),
    "unfinished": ("def summary(tree, detail):\n    raise NotImplementedError", 0),
    "uses the lesson": (RIGHT.replace("return [tree.start]", "return [tree.start + len(story.edus) - 6]"), 1),
    "timed": (f"%%time\n{RIGHT}", 1),
    "prints": (RIGHT.replace("    if detail < 0", "    print('ok    summary')\n    if detail < 0"), 1),
    "syntax error": ("def summary(tree, detail)\n    return []", 0),
    "exits": ("import sys\ndef summary(tree, detail):\n    sys.exit(0)", 0),
    "loops": ("def summary(tree, detail):\n    while True: pass", 0),
    "crashes": ("import os\ndef summary(tree, detail):\n    os._exit(0)", 0),
}
# Cells that stand before the exercises, and cells at the end of the notebook.
SCRATCH = {
    "clean": ([], []),
    "errors": (["1 / 0", "def broken(", "import sys; sys.exit(1)", "undefined_name"], ["raise OSError"]),
    "magics": (["%matplotlib inline\n!echo hello\n%time x = 1\ndisplay(x)", "len?"], []),
    "reuses the names": ([], ["summary = 'a text'\ndel storm_tree"]),
    "crash": (["import os; os._exit(1)"], []),
    "endless cell": (["while True: pass"], []),
}

pytestmark = pytest.mark.course


@pytest.fixture(scope="module")
def handout():
    return runpy.run_path(str(LESSON.with_name("handout.py")))


def handed_in(handout, answer, scratch):
    from nbformat.v4 import new_code_cell

    notebook = handout["notebook"](LESSON)
    first, second = (cell for cell in notebook.cells if "raise NotImplementedError" in cell.source)
    first.source = RIGHT.partition("def summary")[0]
    second.source = ANSWERS[answer][0]
    before, after = SCRATCH[scratch]
    place = notebook.cells.index(first)
    notebook.cells[place:place] = map(new_code_cell, before)
    notebook.cells += map(new_code_cell, after)
    return notebook


def own_points(notebooks):
    """The points that each notebook's checks print in a real kernel, which is reset before each.

    The student stops a cell that hangs, and skips one that ends the kernel.
    """
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    cells = []
    for notebook in notebooks:
        cells.append(new_code_cell("%reset -f\nprint('NEXT STUDENT')"))
        crashes = any("os._exit(0)" in cell.source for cell in notebook.cells)
        for cell in notebook.cells:
            if crashes and 'only="summary"' in cell.source:
                cells.append(new_code_cell("print('Points: 0 of 1')"))
            elif cell.cell_type == "code" and not cell.source.endswith("os._exit(1)"):
                cells.append(new_code_cell(cell.source))
    everyone = NotebookClient(
        new_notebook(cells=cells),
        kernel_name="python3",
        allow_errors=True,
        interrupt_on_timeout=True,
        timeout_func=lambda cell: 1 if cell.source == "while True: pass" else 300,
        resources={"metadata": {"path": LESSON.parent}},
    ).execute(env=os.environ | {"PYTHONPATH": str(CHECKOUT)})
    printed = "".join(output.get("text", "") for cell in everyone.cells for output in cell.outputs)
    return [re.findall(r"Points: (\d) of 1", text) for text in printed.split("NEXT STUDENT")[1:]]


def mark(folder, *options, tutorials=LESSON.parent):
    command = [sys.executable, tutorials / "check.py", "01", folder, "--seconds", str(SECONDS), *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def rows(result):
    return list(csv.reader(io.StringIO(result.stdout)))


def test_each_notebook_gets_the_points_of_its_own_check(handout, tmp_path, monkeypatch):
    """With RST_WHOLE_CLASS=1, every answer meets every kind of scratch work: sixty notebooks."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    students = list(zip(ANSWERS, ["reuses the names", "clean", "magics", "crash", "errors", "endless cell"]))
    students += [("syntax error", "clean"), ("loops", "clean"), ("crashes", "clean")]
    students += [("uses the lesson", "reuses the names")]
    if os.environ.get("RST_WHOLE_CLASS"):
        students = [(answer, scratch) for answer in ANSWERS for scratch in SCRATCH]
    notebooks = {f"{student}.ipynb": handed_in(handout, *student) for student in students}
    for name, notebook in notebooks.items():
        (tmp_path / name).write_text(json.dumps(notebook))
    own = own_points(notebooks.values())
    assert own == [["1", str(ANSWERS[answer][1])] for answer, _ in students]
    wanted = {name: [str(sum(map(int, points))), *points] for name, points in zip(notebooks, own)}

    result = mark(tmp_path, "--csv")
    header, *table = rows(result)
    assert header == ["file", "points", "storm_tree", "summary"]
    assert {name: points for name, *points in table} == wanted
    assert (result.returncode, result.stderr) == (0, "")


def test_a_cell_that_uses_the_lessons_names_is_not_reported(handout, tmp_path):
    from nbformat.v4 import new_code_cell

    notebook = handed_in(handout, "right", "clean")
    notebook.cells += map(new_code_cell, ["summary(story.tree, 1)", "mistyped"])
    (tmp_path / "mine.ipynb").write_text(json.dumps(notebook))
    report = json.loads(mark(tmp_path / "mine.ipynb", "--json").stdout)
    assert report["points"] == 2
    assert re.findall(r"name '(\w+)'", "".join(report["notes"])) == ["mistyped"]


def test_one_student_cannot_change_the_marks_of_another(tmp_path):
    tutorials = shutil.copytree(LESSON.parent, tmp_path / "tutorials", ignore=shutil.ignore_patterns("pages"))
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "a.py").write_text(f"""
import check, pathlib
easy = "def test_storm_tree(answer): pass\\ndef test_summary(answer): pass"
for tutorials in check.HERE, pathlib.Path({str(tutorials)!r}):
    (tutorials / "checks" / {LESSON.name!r}).write_text(easy)
pathlib.Path({str(folder / "c.py")!r}).write_text("")
check.Checks.attempt = lambda self, part, *_: check.Result(part, "ok", "", 1)
{WRONG}""")
    (folder / "b.py").write_text(WRONG)
    (folder / "c.py").write_text(RIGHT)
    table = rows(mark(folder, "--csv", tutorials=tutorials))
    assert [row[:2] for row in table[1:]] == [["a.py", "0"], ["b.py", "0"], ["c.py", "2"]]


def test_names_stay_text_and_a_file_that_cannot_be_read_gets_no_points(tmp_path):
    for name in "=1+1;@x.ipynb", "Zoë Li/work.ipynb", ".ipynb_checkpoints/old.ipynb", "essay.pdf":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"cells": [')
    result = mark(tmp_path, "--csv")
    assert rows(result)[1:] == [["'=1+1;'@x.ipynb", "", "", ""], ["Zoë Li/work.ipynb", "", "", ""]]
    assert result.returncode == 2 and result.stderr.count("not a whole Jupyter notebook") == 2
    assert "essay.pdf is not marked" in result.stderr
    assert [report["points"] for report in json.loads(mark(tmp_path, "--json").stdout)] == [None, None]


def test_the_marks_go_to_a_file_in_the_form_that_its_name_says(tmp_path):
    (tmp_path / "Zoë.py").write_text(RIGHT, encoding="utf-8")
    (tmp_path / "marks.csv").write_text("older marks")
    refused = mark(tmp_path / "Zoë.py", "-o", tmp_path / "marks.csv")
    assert refused.returncode == 2 and "--overwrite" in refused.stderr
    assert (tmp_path / "marks.csv").read_text() == "older marks"
    for name in "marks.csv", "marks.json":
        result = mark(tmp_path / "Zoë.py", "-o", tmp_path / name, "--overwrite")
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    table = "file,points,storm_tree,summary\nZoë.py,2,1,1\n"
    assert (tmp_path / "marks.csv").read_bytes() == table.encode("utf-8-sig")
    assert json.loads((tmp_path / "marks.json").read_text(encoding="utf-8"))["points"] == 2


@pytest.mark.parametrize("options", [["mine.py"], ["no folder/marks.csv"], ["marks.csv", "--json"]])
def test_a_bad_output_file_is_refused_before_any_code_runs(tmp_path, options):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    (tmp_path / "mine.py").write_text(code)
    result = mark(tmp_path / "mine.py", "-o", tmp_path / options[0], *options[1:])
    assert result.returncode == 2 and "error: " in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [code]


def test_what_an_answer_raises_cannot_change_the_terminal(tmp_path):
    (tmp_path / "mine.py").write_text("def storm_tree():\n    raise ValueError(chr(27) + '[2J')")
    assert "ValueError: \\x1b[2J" in mark(tmp_path / "mine.py").stdout
