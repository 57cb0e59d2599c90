"""A model refuses a text that is surely in another language, and a treebank may be in any."""

import subprocess
import sys
from dataclasses import replace

import pytest

import rst_from_scratch as rst
from rst_from_scratch import Arc, Document, examples
from rst_from_scratch.models.archive import read_archive
from rst_from_scratch.models.language import check_language
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.training import trainer
from tests.tiny import small_sizes

GERMAN = [
    ["Der Zug blieb stehen,", "weil ein Baum auf den Gleisen lag.", "Niemand wurde dabei verletzt."],
    ["Die Schule bleibt geschlossen,", "bis das Dach repariert ist.", "Die Kinder freuen sich darüber."],
]
ARCS = [Arc(None), Arc(0, "grund"), Arc(0, "folge")]
TREEBANK = [Document.from_edus(edus).with_structure(ARCS) for edus in GERMAN]


@pytest.fixture(autouse=True)
def no_plot(monkeypatch):
    monkeypatch.setattr(trainer, "find_spec", lambda name: None)


def train(output, settings=(), **options):
    settings = small_sizes("chart") | dict(settings)
    return trainer.train("chart", TREEBANK, TREEBANK, output, settings=settings, **options)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Le train est parti sans nous, car il était déjà tard.", "French.*chart-multilingual.*1.1 GB"),
        ("Поезд ушёл, потому что было поздно.", "Russian"),
        ("ट्रेन देर से आई क्योंकि रास्ते में कोहरा था।", "Hindi"),
        ("因为太晚了，火车已经开走了。", "Chinese"),
        ("DER ZUG BLIEB STEHEN, WEIL EIN BAUM AUF DEN GLEISEN LAG.", "German"),
        ("___ _____ __ ____ , __ ___ ____ .", "masked"),
    ],
)
def test_a_foreign_text_is_refused_unless_the_caller_insists(text, cause):
    chart, segmenter = rst.load_model("chart"), rst.load_model("segmenter")
    for document in Document(text), Document.from_edus([text]):
        with pytest.raises(rst.RSTError, match=f"{cause}.*any_language=True"):
            chart.parse(document)
        with pytest.raises(rst.RSTError, match="any_language=True"):
            segmenter.segment(document)
        assert chart.parse(document, any_language=True).parsed
        assert segmenter.segment(document, any_language=True).edus


@pytest.mark.parametrize(
    "text",
    [
        "Bon appétit!",
        "Giuseppe Tomasi di Lampedusa met Krzysztof Kieślowski.",
        "omg idk tbh u r gr8 thx bruh",
        "teh qiuck borwn fxo jmups oevr teh lzay dgo",
        "Phosphorylated kinases dephosphorylate cytoplasmic ribonucleoproteins.",
        "Fill in: the ___ sat on the ___ .",
        "The sign said 出口, which means exit.",
        "3.14 + 2 = 5.14",
    ],
)
def test_a_short_or_odd_english_text_is_taken(text):
    assert rst.parse(text).parsed


@pytest.mark.corpus
@pytest.mark.filterwarnings("ignore::rst_from_scratch.RSTWarning")
def test_no_document_of_gum_or_scidtb_is_refused_whole_or_as_its_first_sentence(corpora):
    paths = [*corpora.glob("gum/**/*.conllu"), *corpora.glob("scidtb/**/*.dep")]
    documents = [rst.read(path) for path in paths if "reddit" not in path.name]  # whose words are masked
    assert len(documents) > 1000
    for document in documents:
        check_language(document.text, ["en"], (), "chart")
        check_language(" ".join(e.text for e in document.edus if e.sentence == 0), ["en"], (), "chart")


def test_ordinary_english_loads_no_identifier():
    code = "import sys, rst_from_scratch as r, rst_from_scratch.examples as e; r.parse(e.STORY)"
    code += "; assert not {'py3langid', 'regex', 'filelock'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_raw_text_is_tagged_once_and_gives_the_tree_of_its_edus(monkeypatch):
    chart, raw = rst.load_model("chart"), Document(examples.STORY.read_text("utf-8"))
    expected = chart.parse(rst.load_model("segmenter").segment(raw))
    monkeypatch.setattr(Preprocessor, "annotate", None)
    assert chart.parse(raw) == expected


def test_a_model_knows_its_language_and_takes_no_segmenter_of_another(tmp_path):
    train(tmp_path / "de.npz", epochs=1)
    model = rst.load_model(tmp_path / "de.npz")
    assert (model.languages, model.network.lexicon.vectors) == (("de",), None)
    assert model.parse(Document.from_edus(["Wir nahmen den Bus,", "obwohl er langsamer fährt."])).parsed
    with pytest.raises(rst.RSTError, match="in English, and the chart model learned German"):
        model.parse(examples.running_example())
    with pytest.raises(rst.RSTError, match="learned German, and the segmenter English.*with_segmenter=True"):
        model.parse(Document(TREEBANK[0].text))


def test_a_text_that_only_the_segmenter_refuses_names_the_segmenters_option():
    parser = replace(rst.load_model("chart"), languages=("de", "en"))
    with pytest.raises(rst.RSTError, match="segmenter model learned English: use segmenter=.segmenter-multi"):
        parser.parse(Document(TREEBANK[0].text))


def test_one_run_gives_one_file_that_parses_raw_text(tmp_path):
    train(tmp_path / "whole", epochs=30, with_segmenter=True)
    model = rst.load_model(tmp_path / "whole")
    assert read_archive(tmp_path / "whole", "model")[0]["version"] == 3
    parsed = model.parse(Document(TREEBANK[0].text))
    assert [(edu.text, edu.sentence) for edu in parsed.edus] == list(zip(GERMAN[0], [0, 0, 1]))
    assert model.segment(Document(TREEBANK[0].text)).edus == parsed.edus


@pytest.mark.parametrize("settings", [{"word_size": 0}, {"min_count": 1000}])
def test_the_segmenter_stores_no_word_that_the_parser_leaves_out(tmp_path, settings):
    train(tmp_path / "m", epochs=1, with_segmenter=True, settings=settings)
    header = read_archive(tmp_path / "m", "model")[0]
    assert header["words"] == header["segmenter"]["words"] == ["<unknown>"]


@pytest.mark.parametrize("repeated", [True, False])
def test_a_run_with_a_segmenter_resumes(tmp_path, repeated):
    train(tmp_path / "whole", epochs=2, with_segmenter=True)
    train(tmp_path / "m", epochs=1, with_segmenter=True)
    train(tmp_path / "m", epochs=2, with_segmenter=repeated, resume=True)
    assert (tmp_path / "m").read_bytes() == (tmp_path / "whole").read_bytes()


def test_the_segmenter_of_an_overwritten_run_is_not_resumed(tmp_path):
    train(tmp_path / "m", epochs=1, with_segmenter=True)
    train(tmp_path / "m", epochs=1, overwrite=True)
    assert train(tmp_path / "m", epochs=2, resume=True).own_segmenter is None
