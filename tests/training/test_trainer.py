import io
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import rst_from_scratch as rst
from rst_from_scratch import examples, read
from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.models import KINDS, load_model
from rst_from_scratch.models.archive import read_archive, write_archive
from rst_from_scratch.nn.gradients import flatten
from rst_from_scratch.testing import check_parser, documents
from rst_from_scratch.training import trainer
from rst_from_scratch.trees.constituency import relabel
from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import rename_relations
from tests.tiny import small_sizes

FEW = examples.treebank("train")[:3]


@pytest.fixture(autouse=True)
def no_plot(monkeypatch):
    monkeypatch.setattr("rst_from_scratch.pictures.curves.learning_curve", lambda history, path: None)


def train(kind, path, documents=FEW, dev=FEW, epochs=2, size=4, settings=None, **options):
    small = small_sizes(kind, options.get("preset", "default"), size) | {"pretrained": "none"}
    settings = ({} if "init" in options or kind == "perceptron" else small) | (settings or {})
    return trainer.train(kind, documents, dev, path, epochs=epochs, settings=settings, **options)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return {kind: (train(kind, folder / kind), folder / kind) for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_each_model_can_overfit_a_few_documents(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("rst_from_scratch.models.Model.save", lambda model, path: None)
    loose = {"min_count": 1, "averaging": 0}
    loose |= {} if kind == "perceptron" else {"dropout": 0, "word_dropout": 0, "rate": 0.01}
    loose |= {"search": "full"} if kind == "chart" else {}  # one of these paragraphs is not a subtree
    model = train(kind, tmp_path / "m", FEW[:2], FEW[:2], 32, 24, loose)
    assert set(model.about["dev"].values()) == {100}


@pytest.mark.parametrize("kind", ["chart", "transition", "perceptron"])
def test_saving_and_loading_changes_no_parse(kind, models):
    model, loaded = models[kind][0], load_model(models[kind][1])

    @settings(max_examples=15)
    @given(documents(parsed=True))
    def same(document):
        before, after = model.parse(document, explain=True), loaded.parse(document, explain=True)
        assert (before, before.explanation) == (after, after.explanation)
        check_parser(loaded.parse, document)

    same()


def test_a_model_file_needs_no_other(models, monkeypatch):
    monkeypatch.setattr("rst_from_scratch.models.model_file.english", None)
    assert load_model(models["segmenter"][1]).segment(Document("It rained. We stayed.")).edus
    assert models["chart"][1].with_name("chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_run_resumes_to_the_same_bytes_as_an_unbroken_one(kind, models, tmp_path, monkeypatch):
    def killed_in_epoch_2(path, run, conditions):
        if len(run.history) == 2:
            raise KeyboardInterrupt
        save(path, run, conditions)

    save = trainer.save_checkpoint
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "save_checkpoint", killed_in_epoch_2)
        train(kind, tmp_path / "m")
    train(kind, tmp_path / "m", resume=True)
    assert (tmp_path / "m").read_bytes() == models[kind][1].read_bytes()


def test_another_seed_gives_other_weights_and_cannot_resume(models, tmp_path):
    other = train("chart", tmp_path / "m", seed=1).network.params
    assert not np.array_equal(other["pair"]["W"], models["chart"][0].network.params["pair"]["W"])
    with pytest.raises(RSTError, match="differs in its seed"):
        train("chart", tmp_path / "m", seed=2, resume=True)
    with pytest.raises(RSTError, match="differs in its data"):
        train("chart", tmp_path / "m", dev=FEW[:1], seed=1, resume=True)


def learned_weights(model):
    """All but the calibration, which each run fits again to its own dev set."""
    return {name: array for name, array in flatten(model.network.params).items() if name != "calibration"}


@pytest.mark.parametrize("kind", ["chart", "transition", "perceptron"])
def test_fine_tuning_keeps_the_weights_and_takes_new_words_and_labels(kind, models, tmp_path):
    old, path = models[kind]
    more = examples.treebank("dev")[:2]
    renamed = [replace(d, forest=(relabel(d.tree, lambda name: f"my-{name}"),)) for d in more]
    model = train(kind, tmp_path / "m", renamed, renamed, 1, init=path, settings={"rate": 0})
    assert len(model.network.lexicon.words) > len(old.network.lexicon.words)
    assert all(node.relation.startswith("my-") for node in model.parse(more[0]).tree.inner_nodes())
    for name, array in learned_weights(old).items():
        if name not in old.network.label_axes():
            corner = tuple(map(slice, array.shape))
            np.testing.assert_array_equal(flatten(model.network.params)[name][corner], array)

    unchanged = train(kind, tmp_path / "n", FEW[:1], FEW, 1, init=path, settings={"rate": 0})
    assert unchanged.parse(FEW[2]) == old.parse(FEW[2])


@pytest.mark.parametrize("kind", ["chart", "transition", "perceptron"])
def test_one_new_label_costs_no_old_ones_their_weights(kind, models, tmp_path):
    (old, path), forest = models[kind], replace(FEW[0], forest=FEW[0].tree.children)
    new = train(kind, tmp_path / "m", [forest], FEW, 1, init=path, settings={"rate": 0}).network
    assert new.inventory == old.network.inventory | {("unattached", True)}
    for name, array in learned_weights(old).items():
        np.testing.assert_array_equal(flatten(new.params)[name][tuple(map(slice, array.shape))], array)


@pytest.mark.parametrize("options", [{"epochs": 1}, {"epochs": 2}, {"seed": 1}])
def test_an_earlier_run_is_replaced_only_on_request(options, tmp_path):
    train("perceptron", tmp_path / "m", epochs=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(RSTError, match="holds an earlier run: add resume=True to go on, or overwrite=True"):
        train("perceptron", tmp_path / "m", **options)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert train("perceptron", tmp_path / "m", overwrite=True, **options).about["seed"] == options.get(
        "seed", 0
    )


@pytest.mark.parametrize("resume", [False, True])
def test_a_file_with_no_checkpoint_is_not_replaced(resume, tmp_path):
    (tmp_path / "m").write_text("my thesis")
    with pytest.raises(RSTError, match="m: it exists.*overwrite=True"):
        train("perceptron", tmp_path / "m", resume=resume)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my thesis"]


def test_training_needs_no_matplotlib(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setitem(sys.modules, "rst_from_scratch.pictures.curves", None)
    train("chart", tmp_path / "m", epochs=1)
    log = capsys.readouterr().err
    assert "curve" not in log
    assert "fast twins" in log and "python -m rst_from_scratch.li2016" in log


def test_vectors_are_described_and_must_not_change_under_a_resumed_run(tmp_path, capsys):
    options = {"vectors": tmp_path / "v", "settings": {"pretrained": "tuned", "word_size": 2}, "resume": True}
    (tmp_path / "v").write_text("zebra 1 2 3")
    train("chart", tmp_path / "m", epochs=1, **options)
    assert "cover 0% of the training tokens; word_size keeps 2 of their 3" in capsys.readouterr().err
    (tmp_path / "v").write_text("zebra 3 2 1")
    with pytest.raises(RSTError, match="differs in its vectors"):
        train("chart", tmp_path / "m", **options)


@pytest.mark.parametrize("kind", ["chart", "transition"])
def test_a_relation_with_no_usable_name_is_learned_as_unattached(kind, tmp_path):
    nameless = [rename_relations(FEW[0], lambda _: ""), rename_relations(FEW[1], lambda _: "ROOT")]
    assert {name for name, _ in train(kind, tmp_path / "m", nameless).network.inventory} == {"unattached"}


def test_without_dev_a_share_is_held_out_and_no_text_is_on_both_sides(tmp_path, capsys):
    train("perceptron", tmp_path / "m", FEW * 2, None, 1)
    assert "holding out 2 of the 6" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"documents": []}, "no training documents"),
        ({"documents": [FEW[0].with_structure(None)]}, "has no tree"),
        ({"documents": FEW[:1], "dev": None}, "too few"),
        ({"settings": {"colour": "red"}}, "no setting 'colour'"),
        ({"settings": {"pair_size": 0}}, "pair_size"),
        ({"settings": {"edu_size": "9" * 20}}, "edu_size must be a whole number from 1 to below 100,000"),
        ({"settings": {"edu_size": 50_000}}, "more than 200,000,000 weights"),
        ({"settings": {"rank": 99_999, "pair_size": 9_999}}, "more than 200,000,000 weights"),
        ({"settings": {"rate": 1e30}}, "no longer finite"),
        ({"documents": FEW[:1], "epochs": 1, "settings": {"rate": 1e38}}, "no longer finite"),
        ({"init": "transition"}, "not a chart model"),
        ({"init": "chart", "settings": {"lemmas": True}}, "cannot change the setting lemmas"),
        ({"init": "chart", "settings": {"attention_size": 0}}, "cannot change"),
    ],
)
def test_bad_training_input_is_named_and_writes_nothing(options, cause, tmp_path):
    with pytest.raises(RSTError, match=cause):
        train("chart", tmp_path / "m", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "setting", ["word_size", "tag_size", "pretrained", "shapes", "word_dropout", "dropout"]
)
def test_the_perceptron_refuses_a_setting_that_would_do_nothing(setting, tmp_path):
    with pytest.raises(RSTError, match=f"no setting '{setting}': choose from lemmas, min_count"):
        train("perceptron", tmp_path / "m", settings={setting: 1})


def npz(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda good: b"", "not a model file"),
        (lambda good: b"\x80\x04 a pickle", "not a model file"),
        (lambda good: npz(weights=np.ones(3)), "not a model file"),
        (lambda good: npz(header=np.array([{}], dtype=object)), "damaged"),
        (lambda good: good[: len(good) // 2], "damaged or cut off"),
        (lambda good: good[:900] + bytes(100) + good[1000:], "damaged"),
    ],
)
def test_a_damaged_or_foreign_model_file_is_named(damage, cause, models, tmp_path):
    (tmp_path / "bad").write_bytes(damage(models["chart"][1].read_bytes()))
    with pytest.raises(RSTError, match=f"bad: .*{cause}"):
        load_model(tmp_path / "bad")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header, arrays: header.update(version=99), "upgrade"),
        (lambda header, arrays: header.pop("words"), "damaged"),
        (lambda header, arrays: arrays.update({"preprocessor/weights": np.ones(2)}), "damaged"),
        (lambda header, arrays: header["settings"].update(colour="red"), "colour"),
        (lambda header, arrays: header["settings"].pop("raw_scores"), "raw_scores"),
        (
            lambda header, arrays: [arrays.pop(k) for k in list(arrays) if "preprocessor" in k],
            "other word vectors",
        ),
        (lambda header, arrays: header["words"].pop(), "embeddings/words"),
        (lambda header, arrays: arrays.pop("params/pair/W"), "pair/W"),
        (lambda header, arrays: arrays.update({"params/pair/b": arrays["params/pair/b"] * np.nan}), "pair/b"),
    ],
)
def test_a_model_file_with_wrong_contents_is_named(change, cause, models, tmp_path):
    header, arrays = read_archive(models["chart"][1], "model")
    change(header, arrays)
    write_archive(tmp_path / "bad", "model", header, arrays)
    with pytest.raises(RSTError, match=cause):
        load_model(tmp_path / "bad")


@pytest.mark.parametrize("shape", [b"(1000,)", b"(9000,("])
def test_damage_to_the_shape_of_an_array_fails_its_checksum(shape, tmp_path):
    path = tmp_path / "m.checkpoint"
    write_archive(path, "checkpoint", {}, {"weights": np.ones(9000)})
    path.write_bytes(path.read_bytes().replace(b"(9000,)", shape))
    with pytest.raises(RSTError, match="damaged or cut off .Bad CRC"):
        read_archive(path, "checkpoint")


def test_a_model_file_that_lacks_any_array_of_its_tagger_is_damaged(tmp_path):
    header, arrays = read_archive(Path(__file__).parents[1] / "fixtures" / "models-v1" / "chart.npz", "model")
    names = [name for name in arrays if name.startswith("preprocessor/")]
    assert len(names) == 14
    for name in names:
        write_archive(tmp_path / "bad", "model", header, {k: v for k, v in arrays.items() if k != name})
        with pytest.raises(RSTError, match="damaged"):
            load_model(tmp_path / "bad")


def test_a_checkpoint_is_not_a_model(models):
    checkpoint = models["chart"][1].with_name("chart.checkpoint")
    assert zipfile.is_zipfile(checkpoint)
    with pytest.raises(RSTError, match="not a model file"):
        load_model(checkpoint)


def test_syntax_in_the_training_files_is_learned_and_never_read_when_parsing(tmp_path):
    gold = read(Path(__file__).parents[1] / "fixtures" / "flood.conllu")
    model = train("transition", tmp_path / "m", [gold], [gold])
    assert {"nmod:poss>", "case<"} < set(model.network.lexicon.roles)
    assert not any(token.role for edu in model.prepare(gold).edus for token in edu.tokens)
    without = train("transition", tmp_path / "n", [gold], [gold], settings={"role_weight": 1e-9})
    assert not np.allclose(*(m.network.params["edus"]["words"]["forward"]["W"] for m in (model, without)))


@pytest.mark.parametrize("kind", ["chart", "transition"])
def test_fine_labels_are_learned_on_the_side_and_never_predicted(tmp_path, kind):
    arcs = [Arc(None), Arc(0, "causal-result"), Arc(0, "causal-cause")]
    gold = Document.from_edus(["it rained", "so we stayed", "as it was May"]).with_structure(arcs)
    model = train(kind, tmp_path / "m", [gold], [gold])
    assert load_model(tmp_path / "m").network.lexicon.fine == (
        "",
        "ROOT",
        "causal-cause",
        "causal-result",
    )
    assert model.network.inventory == {("causal", False)}
    assert model.network.params["fine"]["b"].argmin() == 0  # the class that no EDU has
    assert not model.network.lexicon.fine_numbers(model.prepare(gold).edus).any()
    without = train(kind, tmp_path / "n", [gold], [gold], settings={"fine_weight": 1e-9})
    assert not np.allclose(*(m.network.params["edus"]["words"]["forward"]["W"] for m in (model, without)))


def test_a_second_run_cannot_take_the_name_of_one_that_is_running(tmp_path, monkeypatch):
    def meanwhile(*_):
        with pytest.raises(RSTError, match="link: another run holds m.lock"):
            train("perceptron", tmp_path / "link", seed=1, overwrite=True)
        tried.append(True)

    tried = []
    (tmp_path / "link").symlink_to(tmp_path / "m")
    monkeypatch.setattr(trainer, "save_checkpoint", meanwhile)
    (tmp_path / "m.lock").touch()  # as a killed run leaves it
    train("perceptron", tmp_path / "m", epochs=1)
    assert tried and sorted(path.name for path in tmp_path.iterdir()) == ["link", "m"]


def test_fine_tuning_that_does_harm_says_so_and_keeps_its_start(models, tmp_path, capsys):
    (old, path), wrong = models["perceptron"], [d.with_structure([Arc(None)] * len(d.edus)) for d in FEW]
    for epochs in (1, 2):
        with pytest.warns(RSTWarning, match="every epoch scored below the model that it started from"):
            model = train("perceptron", tmp_path / "m", wrong, FEW, epochs, init=path, resume=True)
    assert (model.about["epoch"], model.about["dev"]) == (0, old.about["dev"])
    assert load_model(tmp_path / "m").parse(FEW[0]).arcs == old.parse(FEW[0]).arcs
    log = capsys.readouterr().err
    assert log.count("epoch  0") == 1 and "Resuming after epoch 1" in log and "(best)" not in log


def test_a_checkpoint_keeps_its_values_when_its_preset_changes(tmp_path, monkeypatch):
    options = {"preset": "att", "resume": True}
    train("chart", tmp_path / "whole", **options)
    train("chart", tmp_path / "m", epochs=1, **options)
    presets = KINDS["chart"].presets
    monkeypatch.setitem(presets, "att", presets["att"] | {"rate": 0.1, "margin": 2, "lemmas": False})
    train("chart", tmp_path / "m", **options)
    assert (tmp_path / "m").read_bytes() == (tmp_path / "whole").read_bytes()
    with pytest.raises(RSTError, match=r"differs in its margin \(2.0, not"):
        train("chart", tmp_path / "m", settings={"margin": 2}, **options)
    with pytest.raises(RSTError, match=r"differs in its preset \(basic, not att\)"):
        train("chart", tmp_path / "m", preset="basic", resume=True)
    with pytest.raises(RSTError, match="differs in its kind"):
        train("segmenter", tmp_path / "m", resume=True)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    rst.train("perceptron", FEW, "~/m", epochs=1)
    rst.load_model("~/m").save("~/copy")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "m", "m.checkpoint"]


def test_a_model_says_what_to_do_with_a_string(models):
    with pytest.raises(RSTError, match=r"not str: for text, call rst.parse\("):
        models["chart"][0].parse("text")
    with pytest.raises(RSTError, match=r"rst.segment\("):
        models["segmenter"][0].segment("text")
