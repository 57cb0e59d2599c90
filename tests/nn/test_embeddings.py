import gzip

import numpy as np
import pytest

from rst_from_scratch.errors import RSTError
from rst_from_scratch.nn.weights import Initializer
from rst_from_scratch.text.vectors import Vectors
from rst_from_scratch.trees.document import Token
from rst_from_scratch.tuned.embeddings import Lexicon, WordSettings, embed, init_embeddings
from rst_from_scratch.tuned.vectors import fit_map, read_vectors

GLOVE = b"the 1.0 -0.5\nRiver 0.25 2\nriver 9 9\nat home 3 0\n"


def tokens(text, tag="NN"):
    return [Token(word, tag, word.lower().rstrip("s"), 0, 0) for word in text.split()]


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        gzip.compress(GLOVE),
        b"4 2\n" + GLOVE,
        b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n") + b"\r\n",
    ],
    ids=["plain", "gzipped", "word2vec header", "windows"],
)
def test_reading_vectors(tmp_path, content):
    (tmp_path / "v").write_bytes(content)
    found = read_vectors(tmp_path / "v").look_up(["the", "river", "at home", "absent"])
    np.testing.assert_allclose(found, [[1, -0.5], [0.25, 2], [3, 0], [0, 0]], atol=0.01)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no word vectors"),
        (b"the 1 2\nriver 1\n", "line 2: expected a word and 2 numbers"),
        (b"the 1 2\nriver 1 2 3\n", "line 2"),
        (b"the 1 2\nriver 1 nan\n", "line 2"),
        (b"just some text\n", "line 1"),
        (b"words\nonly\n", "line 1"),
        (gzip.compress(GLOVE)[:-12], "cannot read"),
    ],
)
def test_bad_vector_files(tmp_path, content, cause):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(RSTError, match=cause):
        read_vectors(tmp_path / "v")


def test_the_map_recovers_an_affine_change():
    rng = np.random.default_rng(0)
    pretrained, W, b = rng.normal(size=(20, 3)), rng.normal(size=(3, 3)), rng.normal(size=3)
    for found, wanted in zip(fit_map(pretrained, pretrained @ W + b), (W, b)):
        np.testing.assert_allclose(found, wanted)


@pytest.mark.parametrize("mode", ["mapped", "tuned"])
def test_an_unseen_word_follows_the_tuned_ones_only_with_the_map(mode):
    rng, settings = np.random.default_rng(0), WordSettings(2, 1, min_count=1, pretrained=mode, shapes=False)
    vectors = Vectors.from_matrix(list("abcde"), rng.normal(size=(5, 2)))
    lexicon = Lexicon(vectors=vectors).grown(settings, tokens("a b c d"))
    params = init_embeddings(Initializer(rng), settings, lexicon)
    params["words"] = 2 * params["words"] + 1  # as if training had moved them
    seen, unseen, nowhere = embed(params, lexicon.number(settings, tokens("a e z"), params["words"]))[:, :2]
    moved = 2 * vectors.look_up(["a", "e"]) + 1
    np.testing.assert_allclose(seen, moved[0], atol=1e-5)
    np.testing.assert_allclose(unseen, moved[1] if mode == "mapped" else params["words"][0], atol=1e-5)
    np.testing.assert_array_equal(nowhere, params["words"][0])


def test_case_numbers_lemmas_and_rare_words():
    def spelled(**settings):
        settings = WordSettings(**settings)
        lexicon = Lexicon().grown(settings, tokens("Boats boats 12 3.5 oar"))
        return [lexicon.words[k] for k in lexicon.number(settings, tokens("BOATS 1,000 oar")).ids]

    assert spelled() == ["boats", "<number>", "<unknown>"]
    assert spelled(rare_as_tag=True) == ["boats", "<number>", "<NN>"]
    assert spelled(lemmas=True, min_count=1) == ["boat", "<number>", "oar"]


def test_a_grown_lexicon_keeps_its_numbers():
    old = Lexicon().grown(WordSettings(min_count=1), tokens("b a"))
    new = old.grown(WordSettings(min_count=1), tokens("c c a", "JJ"))
    assert (new.words, new.tags) == ((*old.words, "c"), (*old.tags, "JJ"))


def test_tuned_vectors_start_as_they_are_zeros_too():
    settings = WordSettings(word_size=3, min_count=1, pretrained="tuned")
    lexicon = Lexicon(vectors=Vectors.from_matrix(["a"], np.array([[0.0, 2]]))).grown(settings, tokens("a b"))
    _, known, other = init_embeddings(Initializer(np.random.default_rng(0)), settings, lexicon)["words"]
    assert known[:2] == pytest.approx([0, 2])
    assert known[2] and other.all()
