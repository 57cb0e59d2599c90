import shutil
from pathlib import Path

import numpy as np
import pytest

import rst_from_scratch as rst
from rst_from_scratch import examples
from rst_from_scratch.models.archive import read_archive
from rst_from_scratch.training import trainer
from rst_from_scratch.tuned import encoder as encoding
from tests.encoder.tiny_encoder import build
from tests.tiny import small_sizes

FEW = examples.treebank("train")[:2]
VERSION_2 = Path(__file__).parents[1] / "fixtures" / "models-v2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("rst_from_scratch.pictures.curves.learning_curve", lambda history, path: None)
    monkeypatch.chdir(tmp_path)
    build(tmp_path / "tiny")


@pytest.fixture
def passes(monkeypatch):
    """A list that grows with each window that the transformer reads."""
    calls, transformer = [], encoding.transformer
    monkeypatch.setattr(encoding, "transformer", lambda *given: calls.append(1) or transformer(*given))
    forget()
    return calls


def forget():
    """As a new process would."""
    encoding._load.cache_clear()
    encoding.piece_vectors.cache_clear()


def train(kind="chart", output="m", epochs=1, encoder="tiny", layers=2, **options):
    settings = small_sizes(kind) | {"pretrained": "none"} | ({"encoder_layers": layers} if encoder else {})
    return trainer.train(kind, FEW, FEW, output, epochs=epochs, encoder=encoder, settings=settings, **options)


@pytest.mark.parametrize("kind", ["chart", "transition"])
def test_a_parser_reads_the_vectors_and_its_file_gives_the_same_scores(kind):
    model, loaded = train(kind), rst.load_model("m")
    parsed = loaded.parse(FEW[0], explain=True)
    assert parsed.explanation == model.parse(FEW[0], explain=True).explanation
    assert all(token.vector is None for edu in parsed.edus for token in edu.tokens)
    loaded.network.lexicon.encoder_scaling[0] += 1
    assert parsed.explanation != loaded.parse(FEW[0], explain=True).explanation


def test_the_vectors_are_scaled_on_the_training_set():
    model = train()
    tokens = [token for document in FEW for edu in model.prepare(document).edus for token in edu.tokens]
    vectors = model.network.lexicon.number(model.network.settings.words, tokens).fixed[:, -6:]
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors.mean(axis=0), 0, atol=1e-3)
    np.testing.assert_allclose(vectors.std(axis=0), 0.5, atol=0.05)


def test_raw_text_takes_one_pass_for_the_segmenter_and_the_parser(passes):
    parser, segmenter = train(), train("segmenter", "s")
    passes.clear()
    assert rst.parse("It rained, so I left.", parser, segmenter=segmenter).parsed
    assert len(passes) == 1
    assert parser.segmenter == "segmenter"


def test_a_resumed_run_computes_no_vector_again_and_ends_the_same(passes):
    train("transition", "whole", epochs=2)
    train("transition")
    passes.clear()
    forget()
    train("transition", epochs=2, resume=True)
    assert not passes
    assert Path("m").read_bytes() == Path("whole").read_bytes()
    next(Path("m.vectors").iterdir()).write_bytes(b"\x93NUMPY cut off")
    train("transition", epochs=2, resume=True)
    assert passes
    with pytest.raises(rst.RSTError, match=r"differs in its encoder_layers \(1, not 2\)"):
        train("transition", epochs=3, layers=1, resume=True)
    with pytest.raises(rst.RSTError, match=r"differs in its encoder \(none"):
        train("transition", epochs=3, encoder=None, resume=True)


def test_fine_tuning_keeps_the_encoder_and_its_scaling():
    old = train().network.lexicon
    new = trainer.train("chart", FEW[:1], FEW, "n", epochs=1, init="m", settings={"rate": 0}).network.lexicon
    assert new.encoder == old.encoder
    np.testing.assert_array_equal(new.encoder_scaling, old.encoder_scaling)


def test_other_weights_are_refused_and_a_lost_folder_is_named(tmp_path):
    train()
    build(tmp_path / "tiny", seed=1)
    forget()
    with pytest.raises(rst.RSTError, match="tiny: these are not the weights .* trained with"):
        rst.parse(FEW[0], "m")
    shutil.rmtree("tiny")
    with pytest.raises(rst.RSTError, match="tiny: no such folder: .* beside the model file"):
        rst.parse(FEW[0], "m")


def test_a_model_names_its_encoders_folder_by_a_relative_path(tmp_path):
    train(output="models/m")
    assert read_archive(Path("models/m"), "model")[0]["encoder"]["name"] == "../tiny"
    Path("moved").mkdir()
    for name in ("models", "tiny"):
        shutil.move(name, "moved")
    assert rst.parse(FEW[0], "moved/models/m").parsed


@pytest.mark.parametrize("name", ["tinny", "tiny/v2", "./a/b", "/no/such", "a/b/c"])
def test_a_mistyped_folder_is_not_sent_to_the_hub(name, monkeypatch):
    monkeypatch.setattr(encoding, "find_folder", None)
    with pytest.raises(rst.RSTError, match="no such folder"):
        train(encoder=name)


def test_only_a_file_with_an_encoder_says_version_2():
    train(), train(output="n", encoder=None)
    assert [read_archive(Path(name), "model")[0]["version"] for name in "mn"] == [2, 1]


def test_a_version_2_file_finds_its_encoder_beside_it_and_gives_what_it_gave():
    parsed = rst.parse(rst.read(VERSION_2.parent / "flood.conllu"), VERSION_2 / "chart.npz", explain=True)
    assert repr(parsed.tree) == "(NS:evaluation (SN:context (SN:causal 0 1) (NN:joint 2 3)) 4)"
    assert parsed.explanation.cells[0, 5][0] == pytest.approx(-2.5106, rel=1e-3)


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("perceptron", {"encoder": "tiny"}, "takes no --encoder"),
        ("chart", {"encoder": "tiny", "init": "chart"}, "takes no .*--encoder"),
        ("chart", {"encoder": "tiny", "settings": {"encoder_layers": 3}}, "has 2 layers, not 3"),
        ("chart", {"settings": {"encoder_layers": 2}}, "no setting 'encoder_layers'"),
    ],
)
def test_an_encoder_that_cannot_be_used_is_refused(kind, options, cause):
    with pytest.raises(rst.RSTError, match=cause):
        trainer.train(kind, FEW, FEW, "m", **options)
