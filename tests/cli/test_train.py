import json
import os
import shutil
from pathlib import Path

import pytest

from rst_from_scratch import load_model
from rst_from_scratch.examples import TREEBANK


@pytest.fixture(autouse=True)
def trees(in_an_empty_folder):
    os.mkdir("trees")
    for path in sorted((TREEBANK / "train").iterdir())[:4]:
        shutil.copy(path, "trees")


@pytest.mark.parametrize("kind", ["chart", "transition", "perceptron", "segmenter"])
def test_train_then_use_then_evaluate(run, kind):
    result = run(f"train {kind} --train trees --epochs 1 -o mine.npz")
    assert (result.status, result.out) == (0, "") and "dev" in result.err
    assert load_model("mine.npz").kind == kind
    command, key = ("segment", "segmentation") if kind == "segmenter" else ("parse", "parseval")
    assert run(f"{command} trees --model mine.npz -o guesses").status == 0
    figures = json.loads(run("evaluate trees guesses --json").out)
    assert figures["documents"] == 4 and key in figures
    assert ("ceiling" in figures) == (kind in ("transition", "perceptron"))


def test_only_the_segmenter_learns_from_edus(run, monkeypatch):
    calls = []
    monkeypatch.setattr(
        "rst_from_scratch.training.trainer.train", lambda *args, **options: calls.append(args)
    )
    run("convert trees --to edus -o edus")
    run("train chart --train edus -o m.npz").refused("no files with trees")
    run("train segmenter --train edus -o m.npz")
    assert [(kind, len(train)) for kind, train, *_ in calls] == [("segmenter", 4)]


def test_every_option_reaches_the_trainer(run, monkeypatch):
    calls = []
    monkeypatch.setattr(
        "rst_from_scratch.training.trainer.train", lambda *args, **options: calls.append((args, options))
    )
    Path("words.txt").touch()
    options = "--preset paper --epochs 2 --seed 3 --vectors words.txt --init chart --resume --labels fine"
    options += " --overwrite --with-segmenter"
    run(
        "train chart --train trees -o m.npz --encoder me/mine --set a=1 --set b=x=y",
        options,
        "--dev",
        TREEBANK / "dev",
    )
    [((kind, train, dev, output), options)] = calls
    assert (kind, len(train), len(dev), output) == ("chart", 4, 12, "m.npz")
    assert options == {
        "preset": "paper",
        "epochs": 2,
        "seed": 3,
        "vectors": "words.txt",
        "encoder": "me/mine",
        "init": "chart",
        "resume": True,
        "overwrite": True,
        "with_segmenter": True,
        "labels": "fine",
        "settings": {"a": "1", "b": "x=y"},
    }


def test_every_folder_is_used(run, monkeypatch):
    calls = []
    monkeypatch.setattr("rst_from_scratch.training.trainer.train", lambda *args, **_: calls.append(args))
    more = TREEBANK / "dev"
    run("train chart -o m.npz --train trees --train", more, "--dev", more, "--dev trees")
    [(_, train, dev, _)] = calls
    assert (len(train), len(dev)) == (16, 16)


def test_a_tilde_that_the_shell_left_is_the_home_folder(run, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr("rst_from_scratch.training.trainer.train", lambda *args, **_: calls.append(args))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert run("train chart -o m.npz --train=~/trees --dev=~/trees").status == 0
    [(_, train, dev, _)] = calls
    assert (len(train), len(dev)) == (4, 4)


def test_every_bad_file_is_named_and_nothing_is_trained(run):
    Path("trees/cut.dis").write_text("( Root (span 1")
    Path("trees/bare.rs3").write_text(
        '<rst><body><segment id="1">A</segment><segment id="2">B</segment></body></rst>'
    )
    result = run("train chart --train trees -o mine.npz")
    assert result.status == 1 and "cut.dis" in result.err and "bare.rs3: it has no tree" in result.err
    assert os.listdir() == ["trees"]


@pytest.mark.parametrize(
    ("arguments", "cause", "status"),
    [
        ("--train . -o m.npz", "no files with trees", 1),
        ("--train absent -o m.npz", "absent: cannot read", 1),
        ("--train trees -o trees", "must name the model's file", 1),
        ("--train trees -o m.npz -o n.npz", "-o", 2),
        ("--train trees -o m.npz --set dropout", "NAME=VALUE", 2),
        ("--train trees -o m.npz --set nonsense=1", "nonsense", 1),
        ("--train trees -o m.npz --preset nonsense", "nonsense", 1),
    ],
)
def test_mistakes_get_one_line(run, arguments, cause, status):
    run("train chart", arguments).refused(cause, status)
