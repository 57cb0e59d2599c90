import html
import re

import pytest

from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats import dumps, files_in, loads, read
from rst_from_scratch.formats.names import WRITABLE
from rst_from_scratch.trees.constituency import binarize

pytestmark = pytest.mark.corpus

REFUSED = {"empty.rs3": "no segment", "onlyRelations.rs3": "no segment", "paper.rs3": "group 351 .* crossing"}


def words(document):
    return [edu.text.split() for edu in document.edus]


def test_the_five_forms_of_gum_agree(corpora):
    paths = files_in(corpora / "gum/rst/rstweb")
    assert len(paths) == 255
    for document in map(read, paths):
        forms = ["rst/lisp_nary/{}.dis", "rst/lisp_binary/{}.dis", "rst/dependencies/{}.rsd", "dep/{}.conllu"]
        nary, binary, rsd, conllu = (read(corpora / "gum" / form.format(document.name)) for form in forms)
        assert document.tree == nary.tree == rsd.tree == conllu.tree, document.name
        assert binarize(document.tree) == binary.tree, document.name
        assert document.dependencies == nary.dependencies == rsd.arcs == conllu.arcs, document.name
        assert [edu.sentence for edu in rsd.edus] == [edu.sentence for edu in conllu.edus], document.name
        assert all(conllu.text[t.start : t.end] == t.word for edu in conllu.edus for t in edu.tokens)


@pytest.mark.parametrize(
    "folder", ["pcc", "gcdt", "converter", "discoursegraphs", "rst-tace", "rsttool", "rstweb"]
)
def test_every_sample_converts_or_is_refused_for_its_cause(corpora, quietly, folder):
    for path in files_in(corpora / "samples" / folder, need_trees=True):
        if path.name in REFUSED:
            with pytest.raises(RSTError, match=REFUSED[path.name]):
                read(path)
            continue
        document = quietly(read, path)
        if folder in ("pcc", "gcdt") and path.suffix == ".rs3":
            segments = re.findall("<segment[^>]*>([^<]*)", path.read_text("utf-8"))
            assert document.parsed and words(document) == [html.unescape(s).split() for s in segments], path
        for format in WRITABLE if document.parsed else ("rs3", "json", "edus"):
            copy = quietly(loads, quietly(dumps, document, format), format)
            assert words(copy) == words(document), (path, format)
            if document.parsed and format not in ("dep", "edus"):
                assert copy.tree == document.tree, (path, format)


def test_the_three_forms_of_gcdt_agree(corpora):
    for path in files_in(corpora / "samples/gcdt", "dis"):
        rs3, rsd = read(path.with_suffix(".rs3")), read(path.with_suffix(".rsd"))
        assert rs3.tree == rsd.tree and binarize(rs3.tree) == binarize(read(path).tree), path


@pytest.mark.parametrize("split", ["train", "dev/gold", "test/gold"])
def test_scidtb(corpora, quietly, split):
    documents = [quietly(read, path) for path in files_in(corpora / "scidtb/dataset" / split)]
    assert len({document.name for document in documents}) == len(documents)
    for document in documents:
        assert "<S>" not in document.text and "\r" not in document.text, document.name
        assert document.tree.end == len(document.edus)
        assert quietly(loads, dumps(document, "dep"), "dep") == document
