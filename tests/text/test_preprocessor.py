import io
import random
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from data_tools.train_preprocessor import train_preprocessor, train_tagger
from rst_from_scratch.errors import RSTError
from rst_from_scratch.testing.strategies import WORDS, documents
from rst_from_scratch.text.lemmas import lemmatize
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.trees.document import Document, Token
from tests.text.twin import nltk_tagger

PIECES = [
    *WORDS,
    *" \n\r\t.?!\"'’()[]-…é한👍\u0301\u200d\ufeff\u00ad\x1b\x1c\u2028",
    " ",
    "\n\n",
    "U.S.",
    "' s",
    "1. ",
]
awkward = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)
sentences = st.lists(st.sampled_from([*WORDS, "1999", "non-stop", "-", "3rd", "Zq"]), max_size=12)


def all_tokens(document):
    return [token for edu in document.edus for token in edu.tokens]


def analysis(document):
    return [(edu.paragraph, [token[:3] for token in edu.tokens]) for edu in document.edus]


def assert_tokens_cover(document):
    for edu in document.edus:
        assert edu.tokens and all(token.word and token.tag and token.lemma for token in edu.tokens)
        edges = [edu.start, *(edge for token in edu.tokens for edge in token[3:5]), edu.end]
        assert edges == sorted(edges)
    written = "".join(document.text[token.start : token.end] for token in all_tokens(document))
    assert "".join(written.split()) == "".join(document.text.split())


@given(awkward, awkward)
@example("\ufeff\n", " \u200b \n\n\ufeff\u0301b\u200b")
def test_no_character_of_raw_text_is_lost(preprocessor, before, after):
    document = preprocessor.sentences(f"{before}x{after}")
    assert document.text == f"{before}x{after}"
    assert_tokens_cover(document)


@given(documents(parsed=True, texts=awkward.filter(str.strip) | st.just("\ufeff")), st.booleans())
def test_annotating_keeps_the_edus_and_the_tree(preprocessor, document, known):
    annotated = preprocessor.annotate(replace(document, sentences_known=known))
    assert_tokens_cover(annotated)
    restored = tuple(replace(new, sentence=old.sentence) for new, old in zip(annotated.edus, document.edus))
    assert replace(annotated, edus=restored) == document


@given(awkward)
@example("Café É. Zola’s 한국 trip was\nlong.\n\nNaïve? Yes.\n")
def test_the_way_a_text_was_saved_does_not_matter(preprocessor, text):
    clean = unicodedata.normalize("NFC", "x" + text.replace("\r", ""))
    expected = analysis(preprocessor.sentences(clean))
    for variant in (clean.replace("\n", "\r\n"), "\ufeff" + clean, unicodedata.normalize("NFD", clean)):
        assert analysis(preprocessor.sentences(variant)) == expected


@pytest.mark.parametrize("text", ["", " \r\n\t", "\ufeff\n"])
def test_blank_text_is_refused(preprocessor, text):
    with pytest.raises(RSTError, match="empty"):
        preprocessor.sentences(text)


@pytest.mark.parametrize(("piece", "times"), [("a", 1_000_000), ("the ", 50_000), ("\u0301\u0323", 100_000)])
def test_a_huge_word_or_sentence(preprocessor, piece, times):
    text = "a" + piece * times
    assert [edu.text for edu in preprocessor.sentences(text).edus] == [text.strip()]


def test_tags_and_lemmas_are_learned(preprocessor, gold):
    expected = [(token.word, token.tag, token.lemma.lower(), *token[3:]) for token in all_tokens(gold)]
    assert all_tokens(preprocessor.annotate(gold)) == expected


def test_gold_tokens_are_never_used(preprocessor, gold):
    wrong = tuple(replace(edu, tokens=(Token("x", "X", "x", edu.start, edu.end),)) for edu in gold.edus)
    assert analysis(preprocessor.annotate(replace(gold, edus=wrong))) == analysis(preprocessor.annotate(gold))


def test_a_sentence_is_tagged_whole(preprocessor, gold):
    words, numbers = zip(*((token.word, edu.sentence) for edu in gold.edus[:2] for token in edu.tokens))
    tokens = all_tokens(preprocessor.annotate(Document.from_edus(words, numbers)))
    assert [token.tag for token in tokens if token.word == "rose"] == ["VBD", "NN"]


@pytest.mark.parametrize(
    "case", ["Cities NNS city", "boxes NNS box", "stopped VBD stop", "creating VBG create", "bus NN bus"]
)
def test_unseen_words_get_lemmas_by_rule(case):
    word, tag, lemma = case.split()
    assert lemmatize(word, tag, {}) == lemma


@pytest.fixture(scope="module")
def noisy_tagger():
    """Trained on random tags, so that every feature has weight and scores are close."""
    rng = random.Random(0)
    words = [*WORDS, "1999", "non-stop", "-", "3rd"]
    return train_tagger([[(rng.choice(words), rng.choice("ABCD")) for _ in range(6)] for _ in range(100)], 0)


@given(sentences)
def test_the_fast_tagger_agrees_with_nltk(preprocessor, noisy_tagger, words):
    for tagger in (preprocessor.tagger, noisy_tagger):
        assert list(zip(words, tagger.tag(words))) == nltk_tagger(tagger).tag(words)


def test_training_depends_on_its_seed_alone(preprocessor, gold):
    random.seed(123)
    state = random.getstate()
    again, first = train_preprocessor([gold]).to_arrays(), preprocessor.to_arrays()
    assert all(np.array_equal(again[name], first[name]) for name in first)
    assert random.getstate() == state


@pytest.mark.parametrize("corpus", [[], [Document.from_edus(["It rained."])]])
def test_training_needs_gold_tokens(corpus):
    with pytest.raises(RSTError, match="no documents|no gold tags"):
        train_preprocessor(corpus)


def test_saving_and_loading_changes_nothing(preprocessor, gold):
    file = io.BytesIO()
    np.savez_compressed(file, **preprocessor.to_arrays())
    loaded = Preprocessor.from_arrays(np.load(io.BytesIO(file.getvalue()), allow_pickle=False))
    assert analysis(loaded.sentences(gold.text)) == analysis(preprocessor.sentences(gold.text))
    assert (loaded.splitter, loaded.lemmas) == (preprocessor.splitter, preprocessor.lemmas)
    assert np.array_equal(loaded.tagger.weights, preprocessor.tagger.weights)


def test_version_1_still_loads():
    with np.load(Path(__file__).parents[1] / "fixtures" / "preprocessor-v1.npz") as arrays:
        tokens = all_tokens(Preprocessor.from_arrays(arrays).sentences("The river rose."))
    assert tokens[2] == Token("rose", "VBD", "rise", 10, 14)


def test_arrays_of_a_later_version_are_refused(preprocessor):
    arrays = preprocessor.to_arrays()
    with pytest.raises(RSTError, match="version 2"):
        Preprocessor.from_arrays(arrays | {"version": np.array(2)})
