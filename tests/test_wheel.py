"""The package as a user installs it: outside the checkout, from a wheel and from a git URL."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.wheel
CHECKOUT = Path(__file__).parents[1]
NO_NETWORK = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("the network was used")
sys.addaudithook(refuse)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy of the tracked files, by way of the source distribution."""
    folder = tmp_path_factory.mktemp("build")
    for name in run("git", "ls-files", cwd=CHECKOUT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    run(sys.executable, "-m", "build", cwd=folder)
    return next((folder / "dist").glob("*.whl"))


def test_the_wheel_is_light_and_installs_one_name(wheel):
    archive = zipfile.ZipFile(io.BytesIO(wheel.read_bytes()))
    names = archive.namelist()
    assert wheel.stat().st_size <= 20_000_000
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"rst_from_scratch"}
    models = {Path(n).name: np.load(io.BytesIO(archive.read(n))) for n in names if n.endswith(".npz")}
    with_vectors = [name for name, arrays in models.items() if "vectors/codes" in arrays]
    assert with_vectors == ["english.npz"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_parses_and_draws_with_no_network(source, wheel, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(
        scripts / "python", "-m", "pip", "install", wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    )

    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    (tmp_path / "story.txt").write_text("The ferry was late because the fog was thick. Nobody minded.")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    for model in ("chart", "transition"):
        assert "Nobody minded." in run(
            scripts / "rst-from-scratch", "parse", "story.txt", "--model", model, **options
        )
    for picture, begins in (("story.png", b"\x89PNG"), ("story.html", b"<!")):
        run(scripts / "rst-from-scratch", "draw", "story.txt", "-o", picture, **options)
        assert (tmp_path / picture).read_bytes().startswith(begins)
    assert run(scripts / "rst-from-scratch", "demo", **options)
    count = "from rst_from_scratch import examples; print(len(examples.treebank('train')))"
    assert run(scripts / "python", "-c", count, **options).strip() == "48"
