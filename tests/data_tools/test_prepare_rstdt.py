"""RST-DT needs a licence, so these files only imitate it."""

import pytest
from prepare_rstdt import prepare, prepare_rstdt

from rst_from_scratch import formats
from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.trees.relations import relations_of

TREE = """\
( Root (span 1 4)
  ( Nucleus (span 1 3) (rel2par span)
    ( Nucleus (span 1 2) (rel2par List)
      ( Satellite (leaf 1) (rel2par attribution) (text _!Acme Corp. said_!) )
      ( Nucleus (leaf 2) (rel2par span) (text _!sales fell._!) )
    )//TT_ERR
    ( Nucleus (leaf 3) (rel2par List) (text _!Costs (net) rose.<P>_!) )
  )
  ( Satellite (leaf 4) (rel2par consequence-s-e) (text _!Its shares sank._!) )
)
"""
ARTICLE = "Acme Corp. said\nsales fell. \nCosts (net) rose. \n\nIts shares sank.\n"


@pytest.fixture
def corpus(tmp_path):
    names = [f"TRAINING/wsj_{k:04}.out" for k in range(19)] + ["TRAINING/file1", "TEST/wsj_2000.out"]
    for name in names:
        article = tmp_path / "ldc" / "data" / "RSTtrees-WSJ-main-1.0" / name
        article.parent.mkdir(parents=True, exist_ok=True)
        article.write_text(ARTICLE)
        article.with_name(f"{article.name}.dis").write_text(TREE)
    return tmp_path / "ldc"


def names(folder):
    return {path.stem for path in folder.iterdir()}


def test_classes_sentences_and_paragraphs(corpus, tmp_path):
    assert prepare_rstdt(corpus, tmp_path / "out") == {"train": 18, "dev": 2, "test": 1}
    document = formats.read(tmp_path / "out/test/wsj_2000.json")
    assert relations_of([document]) == {"attribution", "joint", "cause"}
    assert document.sentences_known
    assert [(edu.sentence, edu.paragraph) for edu in document.edus] == [(0, 0), (0, 0), (1, 0), (2, 1)]


def test_the_seed_decides_dev_and_no_document_is_in_two_splits(corpus, tmp_path):
    devs = []
    for seed in (0, 1, 0):
        prepare_rstdt(corpus, tmp_path / "out", seed)
        train, dev = names(tmp_path / "out/train"), names(tmp_path / "out/dev")
        assert not train & dev and len(train | dev) == 20 and "file1" in train | dev
        devs.append(dev)
    assert devs[0] == devs[2] != devs[1]


def test_without_a_matching_article_only_the_paragraphs_are_known(tmp_path):
    (tmp_path / "a.out.dis").write_text(TREE)
    alone = prepare(tmp_path / "a.out.dis")
    assert not alone.sentences_known
    assert [edu.paragraph for edu in alone.edus] == [0, 0, 0, 1]
    (tmp_path / "a.out").write_text(ARTICLE.replace("fell", "dropped"))
    with pytest.warns(RSTWarning, match="a.out: its text differs"):
        assert prepare(tmp_path / "a.out.dis") == alone


def test_an_unknown_label_is_kept_with_a_warning(tmp_path):
    (tmp_path / "a.dis").write_text(TREE.replace("attribution", "hearsay"))
    with pytest.warns(RSTWarning, match="hearsay"):
        assert "hearsay" in relations_of([prepare(tmp_path / "a.dis")])


def test_a_folder_without_the_corpus_is_refused(tmp_path):
    with pytest.raises(RSTError, match="0 TRAINING folders"):
        prepare_rstdt(tmp_path, tmp_path / "out")
    (tmp_path / "TRAINING").mkdir()
    with pytest.raises(RSTError, match="no .dis files"):
        prepare_rstdt(tmp_path, tmp_path / "out")
