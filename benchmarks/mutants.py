"""Would the tests notice a mistake in one part of the package? Needs `pip install mutmut`.

    python benchmarks/mutants.py PART [--folder runs/mutants] [--again]

Mutmut makes every small change that it knows, one at a time, in a copy of the checkout, and runs those of the
part's tests that reach the changed function. Each change that no test noticed is printed. docs/papers.md
explains the kinds that are expected. After adding a test, --again tries only those.
Mutmut remembers its verdicts: delete the folder to start afresh.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Part(NamedTuple):
    files: list[str]  # patterns of those to change
    tests: list[str]  # arguments of pytest
    spared: tuple[str, ...] = ()  # patterns of files to leave as they are


# Mutmut renames functions, so a test that reads a function's name in a message cannot pass.
EVALUATION_TESTS = ["tests/evaluation", "-k", "not mistyped_keyword"]
PARTS = {
    "equations": Part(
        ["*/nn/*", "*/li2016/*", "*/jia2016/*"],
        [
            "tests/nn",
            "tests/papers",
            "--ignore=tests/nn/test_embeddings.py",
            "--ignore=tests/papers/test_commands.py",
            "--ignore=tests/papers/test_saved_parsers.py",
        ],
        spared=("*/__main__.py", "*/training.py", "*/trained.py", "*/trace.py", "*/settings.py"),
    ),
    "loops": Part(
        ["*/li2016/training.py", "*/jia2016/training.py", "*/trees/pieces.py"],
        ["tests/papers/test_training_loops.py"],
    ),
    "confidence": Part(["*/tuned/chart/confidence.py"], ["tests/tuned/test_confidence.py"]),
    "agreement": Part(["*/evaluation/agreement.py"], EVALUATION_TESTS),
    "comparison": Part(["*/evaluation/comparison.py"], EVALUATION_TESTS),
}
CHECKOUT = Path(__file__).parents[1]
CONFIGURATION = """
[tool.mutmut]
source_paths = ["rst_from_scratch"]
only_mutate = {files}
do_not_mutate = {spared}
pytest_add_cli_args = ["--tb=no", "--assert=plain", "-pno:cacheprovider", "-pno:unraisableexception"]
pytest_add_cli_args_test_selection = {tests}
timeout_multiplier = 3.0
"""
# That a property fails is all that matters here, and shrinking its example would take most of the time.
NO_SHRINKING = """
settings.register_profile("mutants", settings.default, phases=["generate"])
settings.load_profile("mutants")
"""


def copy_checkout(folder: Path, part: Part) -> None:
    for name in "rst_from_scratch", "tests":
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    lists = {name: json.dumps(value) for name, value in part._asdict().items()}
    for name, addition in (
        ("pyproject.toml", CONFIGURATION.format(**lists)),
        ("tests/conftest.py", NO_SHRINKING),
    ):
        (folder / name).write_text((CHECKOUT / name).read_text("utf-8") + addition, "utf-8")
    (folder / "mutants" / "mutmut-stats.json").unlink(missing_ok=True)  # which tests reach which function


def mutmut(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "mutmut", *arguments]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment.pop("PYTHONPATH", None)  # it might lead back to the unchanged package
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout[-2000:] + done.stderr)
    return done.stdout


def verdicts(folder: Path) -> dict[str, str]:
    return dict(line.strip().split(": ") for line in mutmut(folder, "results", "--all", "true").splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--folder", type=Path, default=CHECKOUT / "runs" / "mutants")
    arguments = parser.parse_args()
    folder = arguments.folder / arguments.part
    names = (
        [name for name, verdict in verdicts(folder).items() if verdict != "killed"] if arguments.again else []
    )
    copy_checkout(folder, PARTS[arguments.part])
    mutmut(folder, "run", "--max-children", "1", *names)
    results = verdicts(folder)
    for name, verdict in results.items():
        if verdict != "killed":
            diff = mutmut(folder, "show", name).splitlines()
            print(f"{name}: {verdict}", *(line for line in diff if line.startswith(("- ", "+ "))), sep="\n")
    print(dict(Counter(results.values())))


if __name__ == "__main__":
    main()
