"""Imports point one way, so that each part can be read without those above it."""

import ast
import sys
from pathlib import Path

import pytest

import rst_from_scratch

PACKAGE = Path(rst_from_scratch.__file__).parent
EVERYWHERE = {"errors"}
NUMERIC = {"numpy", "autograd"}
ENCODER = {"safetensors", "tokenizers", "huggingface_hub"}
PAPERS = {"li2016", "jia2016"}
MAY_IMPORT = {
    "errors": set(),
    "trees": set(),
    "pretrained": set(),
    "nn": NUMERIC,
    "li2016": {"trees", "nn", *NUMERIC},
    "jia2016": {"trees", "nn", *NUMERIC},
    "formats": {"trees", "defusedxml", "chardet", "markdown_it"},
    "text": {"trees", "nltk", "numpy", "py3langid", "regex"},
    "tuned": {"trees", "nn", "text", "formats", "tqdm", *ENCODER, *PAPERS, *NUMERIC},
    "models": {"trees", "nn", "text", "formats", "tuned", "pretrained", "py3langid", "filelock"}
    | PAPERS
    | NUMERIC,
    "training": {"trees", "nn", "text", "formats", "tuned", "models", "pictures", "tqdm", *NUMERIC},
    "pictures": {"trees", "formats", "evaluation", "matplotlib"},
    "examples": {"trees", "formats"},
    "evaluation": {"trees", "formats", "numpy"},
    "testing": {"trees", "nn", "hypothesis", *PAPERS, *NUMERIC},
}
# A document shows itself in a notebook and converts to nltk.Tree, by imports inside those two methods.
LATE = {("trees/document.py", "pictures"), ("trees/document.py", "nltk")}
PARTS = {path.stem for path in PACKAGE.iterdir()}
# The command line and the modules at the top put the parts together.
TOP_MAY_IMPORT = PARTS - {"testing"} | NUMERIC | {"click", "tqdm", "joblib"}


def imports(source):
    """(the part or library, whether the import waits inside a function), without the standard library."""
    module = ast.parse(source)
    module.body = [node for node in module.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    late = {node for function in functions for node in ast.walk(function)}
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                path = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                name = path.removeprefix("rst_from_scratch.").split(".")[0]
                if path.startswith("rst_from_scratch.") or name not in sys.stdlib_module_names:
                    yield name, node in late


def forbidden(file, source):
    part = file.split("/")[0].removesuffix(".py")
    allowed = MAY_IMPORT.get(part, TOP_MAY_IMPORT) | EVERYWHERE | {part}
    if file.endswith("2016/__main__.py"):  # for reading files, and for tokens
        allowed |= {"cli"}
    return {
        name for name, late in imports(source) if name not in allowed and not (late and (file, name) in LATE)
    }


def test_every_import_is_allowed():
    files = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    assert {file: names for file, source in files.items() if (names := forbidden(file, source))} == {}
    assert {file.split("/")[0] for file in files if "/" in file} <= {*MAY_IMPORT, "cli"}


@pytest.mark.parametrize(
    ("file", "source", "name"),
    [
        ("li2016/model.py", "from rst_from_scratch.jia2016.oracle import oracle", "jia2016"),
        ("jia2016/model.py", "def f():\n from rst_from_scratch import tuned", "tuned"),
        ("trees/metrics.py", "import numpy as np", "numpy"),
        ("trees/document.py", "import rst_from_scratch.pictures", "pictures"),
        ("api.py", "import matplotlib.pyplot", "matplotlib"),
        ("nn/lstm.py", "import scipy", "scipy"),
    ],
)
def test_a_wrong_import_is_caught(file, source, name):
    assert forbidden(file, source) == {name}


def test_no_module_hides_a_public_name():
    assert not PARTS & set(rst_from_scratch.__all__)


def test_the_fast_code_takes_no_arithmetic_from_the_plain_code():
    """Or one mistake would change both twins. It may take types, first weights, and the transition system."""
    harmless = {"Array", "Params", "Initializer", "Dropout", "dropout", "no_dropout", "CONJUNCTIONS"}
    harmless |= {"map_arrays", "flatten", "value_and_gradient", "as_step"}
    slow = {"inside.py", "perceptron.py", "transformer.py"}  # or they hold both
    taken = {
        (path.name, alias.name)
        for path in (PACKAGE / "tuned").rglob("*.py")
        if path.name not in slow
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[-1] not in ("arc_standard", "oracle")
        if node.module.startswith(
            ("rst_from_scratch.nn", "rst_from_scratch.li2016", "rst_from_scratch.jia2016")
        )
        for alias in node.names
    }
    assert len(taken) > 20
    assert {
        (file, name) for file, name in taken if name not in harmless and not name.startswith("init_")
    } == set()
