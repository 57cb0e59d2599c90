"""What the models need of a text: sentences, tokens, tags and lemmas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.text.characters import PlainText
from rst_from_scratch.text.lemmas import Lemmas, lemmatize
from rst_from_scratch.text.paragraphs import paragraph_spans
from rst_from_scratch.text.sentences import SentenceSplitter, is_caseless_title
from rst_from_scratch.text.tagger import Tagger
from rst_from_scratch.text.tokens import token_spans, words_at
from rst_from_scratch.trees.document import EDU, Document, Token

_VERSION = 1

Word = tuple[str, int, int]  # a token before tagging: its word, start and end


@dataclass(frozen=True, eq=False, repr=False)
class Preprocessor:
    tagger: Tagger
    lemmas: Lemmas
    splitter: SentenceSplitter

    def sentences(self, text: str) -> Document:
        """Raw text as a document with one tagged EDU for each sentence."""
        plain = PlainText(text)
        paragraphs = [list(token_spans(plain.text, *span)) for span in paragraph_spans(plain.text)]
        offsets = iter(plain.offsets([span for spans in paragraphs for span in spans]))
        edus: list[EDU] = []
        for paragraph, spans in enumerate(paragraphs):
            words = words_at(plain, spans)
            attached = [False, *(end == start for (_, end), (start, _) in zip(spans, spans[1:]))]
            starts = self.splitter.starts(words, attached)
            for first, last in zip(starts, [*starts[1:], len(words)]):
                tokens = tuple(self._tag([(word, *next(offsets)) for word in words[first:last]]))
                start, end = tokens[0].start, tokens[-1].end
                edus.append(EDU(text[start:end], start, end, len(edus), paragraph, tokens))
        return Document(text, tuple(edus))

    def annotate(self, document: Document) -> Document:
        """The same EDUs with tagged tokens, and with their sentences predicted if those are not known."""
        words = [_words_of(edu) for edu in document.edus]
        edus = list(document.edus) if document.sentences_known else self._number_sentences(document, words)
        for _, group in groupby(range(len(edus)), lambda k: edus[k].sentence):
            members = list(group)
            tokens = self._tag([word for k in members for word in words[k]])
            for k in members:
                edus[k] = replace(edus[k], tokens=tuple(islice(tokens, len(words[k]))))
        return replace(document, edus=tuple(edus), sentences_known=True)

    def _number_sentences(self, document: Document, words: list[list[Word]]) -> list[EDU]:
        edus: list[EDU] = []
        sentence = -1
        so_far: list[str] = []
        for edu, own in zip(document.edus, words):
            following = [word for word, _, _ in own]
            known_end = not edus or edu.sentence != document.edus[len(edus) - 1].sentence
            after_title = len(edus) == 1 and is_caseless_title(so_far)
            if known_end or after_title or self.splitter.ends_between(so_far, following):
                sentence += 1
                so_far = []
            so_far += following
            edus.append(replace(edu, sentence=sentence))
        return edus

    def _tag(self, sentence: Sequence[Word]) -> Iterator[Token]:
        tags = self.tagger.tag([word for word, _, _ in sentence])
        for (word, start, end), tag in zip(sentence, tags):
            yield Token(word, tag, lemmatize(word, tag, self.lemmas), start, end)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays for `np.savez`. Most of the tagger's weights are zero, and are left out."""
        weights = self.tagger.weights
        return {
            "version": np.array(_VERSION),
            "tags": _pack(self.tagger.tags),
            "features": _pack(self.tagger.features),
            "nonzero": np.packbits(weights != 0),
            "weights": weights[weights != 0].astype(np.int16),
            "certain_words": _pack(self.tagger.certain),
            "certain_tags": _pack(self.tagger.certain.values()),
            "lemma_words": _pack(word for word, _ in self.lemmas),
            "lemma_tags": _pack(tag for _, tag in self.lemmas),
            "lemmas": _pack(self.lemmas.values()),
            "abbreviations": _pack(self.splitter.abbreviations),
            "starters": _pack(self.splitter.starters),
            "case_words": _pack(self.splitter.cases),
            "case_flags": np.array(list(self.splitter.cases.values()), np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Preprocessor:
        def strings(name: str) -> list[str]:
            return arrays[name].tobytes().decode().split("\n")[:-1]

        if (version := int(arrays["version"])) != _VERSION:
            raise RSTError(f"the tagger has format version {version}: upgrade rst-from-scratch")
        tags = strings("tags")
        features = strings("features")
        weights = np.zeros((len(features), len(tags)), np.float32)
        is_stored = np.unpackbits(arrays["nonzero"])[: weights.size].view(bool)
        weights[is_stored.reshape(weights.shape)] = arrays["weights"]
        certain = dict(zip(strings("certain_words"), strings("certain_tags"), strict=True))
        tagged_words = zip(strings("lemma_words"), strings("lemma_tags"))
        lemmas = dict(zip(tagged_words, strings("lemmas"), strict=True))
        cases = dict(zip(strings("case_words"), arrays["case_flags"].tolist(), strict=True))
        splitter = SentenceSplitter(strings("abbreviations"), strings("starters"), cases)
        return cls(Tagger(tags, features, weights, certain), lemmas, splitter)


def _words_of(edu: EDU) -> list[Word]:
    plain = PlainText(edu.text)
    spans = list(token_spans(plain.text, 0, len(plain.text)))
    words = [
        (word, edu.start + start, edu.start + end)
        for word, (start, end) in zip(words_at(plain, spans), plain.offsets(spans))
    ]
    return words or [("_", edu.start, edu.end)]  # the EDU holds only invisible characters


def _pack(strings: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)
