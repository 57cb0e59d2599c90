"""From tokens to numbers, and from numbers to the vectors that an LSTM reads."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import autograd.numpy as np
import numpy

from rst_from_scratch.nn.operations import Array
from rst_from_scratch.nn.weights import Initializer, Params
from rst_from_scratch.text.vectors import Vectors
from rst_from_scratch.trees.document import EDU, Token
from rst_from_scratch.tuned.encoder import Encoder
from rst_from_scratch.tuned.operations import one_hot, take
from rst_from_scratch.tuned.vectors import fit_map

UNKNOWN = "<unknown>"  # always number 0
NUMBER = "<number>"
SHAPES = 5
ENCODER_DEVIATION = 0.5  # of each dimension of an encoder's vectors, once they are scaled
_NUMERIC = re.compile(r"[-+.]?\d[\d.,:/]*")


@dataclass(frozen=True)
class TrainingEDU(EDU):
    fine: str = ""  # its arc's full label, which a side task learns


def fine_relation(edu: EDU) -> str:
    return edu.fine if isinstance(edu, TrainingEDU) else ""


@dataclass(frozen=True)
class WordSettings:
    word_size: int = 50  # with 0, the model has no table of words
    tag_size: int = 16
    lemmas: bool = False  # Li et al. read lemmas, Jia et al. words; both have one token for all numbers
    min_count: int = 2  # a rarer word is unknown
    rare_as_tag: bool = False  # Jia et al.'s WPE: an unknown word is replaced by its tag
    # Pre-trained vectors stand "frozen" beside the learned ones, or are their starting point and get
    # "tuned"; "mapped" also carries unseen words into the tuned space by Li et al.'s eq. 29.
    pretrained: Literal["frozen", "tuned", "mapped", "none"] = "frozen"
    shapes: bool = True  # capitals and digits
    word_dropout: float = 0.2  # how often training hides a word's learned vector, and how often its tag


class Words(NamedTuple):
    """Tokens as arrays, with one row for each."""

    ids: Array
    tags: Array
    fixed: Array  # what is not learned: pre-trained vectors, shapes, and the encoder's vectors
    roles: Array  # for a side task
    mapped: Array = None  # eq. 29's vector for an unseen word, zeros for the others


def _spelling(settings: WordSettings, token: Token) -> str:
    word = (token.lemma if settings.lemmas else token.word).lower()
    return NUMBER if _NUMERIC.fullmatch(word) else word


def _shape(word: str) -> int:
    """The number of the first that holds."""
    return [word.islower(), word.istitle(), word.isupper(), word[:1].isdigit(), True].index(True)


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """The words and tags that have a learned vector, and the pre-trained vectors."""

    words: tuple[str, ...] = (UNKNOWN,)
    tags: tuple[str, ...] = (UNKNOWN,)
    vectors: Vectors | None = None
    roles: tuple[str, ...] = ("",)  # the classes of the side tasks: of words,
    fine: tuple[str, ...] = ("",)  # and of EDUs
    encoder: Encoder | None = None  # with one, each token comes with its vector in context
    encoder_scaling: Array = None  # (2, size): what to subtract from that vector, and what to divide it by

    def grown(self, settings: WordSettings, tokens: Iterable[Token], fine: Iterable[str] = ()) -> "Lexicon":
        """With the words and tags of a training set added at the end, so that old numbers stay."""
        tokens = list(tokens)
        counts = Counter(_spelling(settings, token) for token in tokens)
        words = [
            word for word, count in counts.most_common() if count >= settings.min_count and settings.word_size
        ]
        tags = sorted({token.tag for token in tokens})
        words += [f"<{tag}>" for tag in tags if settings.rare_as_tag]
        scaling = self.encoder_scaling
        if self.encoder is not None and scaling is None:
            sample = numpy.array([t.vector for t in tokens[:: len(tokens) // 20_000 + 1]], numpy.float32)
            # A few of a transformer's dimensions are far larger than the rest, and would drown them.
            scaling = numpy.stack([sample.mean(axis=0), (sample.std(axis=0) + 1e-3) / ENCODER_DEVIATION])
        return replace(
            self,
            encoder_scaling=scaling,
            words=tuple(dict.fromkeys([*self.words, *words])),
            tags=tuple(dict.fromkeys([*self.tags, *tags])),
            roles=tuple(dict.fromkeys([*self.roles, *sorted({token.role for token in tokens})])),
            fine=tuple(dict.fromkeys([*self.fine, *sorted(fine)])),
        )

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        lists = self.words, self.tags, self.roles, self.fine
        return [{name: k for k, name in enumerate(names)} for names in lists]

    def pretrained(self, words: Sequence[str], size: int) -> Array:
        """The first `size` dimensions of each word's pre-trained vector; zeros where there is none."""
        table = numpy.zeros((len(words), size), numpy.float32)
        if self.vectors is not None:
            table[:, : self.vectors.size] = self.vectors.look_up(list(words))[:, :size]
        return table

    def fine_numbers(self, edus: Iterable[EDU]) -> Array:
        """0 for an EDU whose fine relation is not known."""
        *_, fine_ids = self._numbers
        return numpy.array([fine_ids.get(fine_relation(edu), 0) for edu in edus])

    def frozen_size(self, settings: WordSettings) -> int:
        return self.vectors.size if self.vectors is not None and settings.pretrained == "frozen" else 0

    def number(self, settings: WordSettings, tokens: Sequence[Token], table: Array = None) -> Words:
        """`table` is the tuned word table, for eq. 29. Training needs none, since it sees all its words."""
        word_ids, tag_ids, role_ids, _ = self._numbers
        spellings = [_spelling(settings, token) for token in tokens]
        stand_ins = [word_ids.get(f"<{token.tag}>", 0) for token in tokens]
        ids = numpy.array([word_ids.get(word, stand_in) for word, stand_in in zip(spellings, stand_ins)])
        fixed = self.pretrained([token.word.lower() for token in tokens], self.frozen_size(settings))
        if settings.shapes:
            fixed = numpy.hstack([fixed, one_hot([[_shape(token.word)] for token in tokens], SHAPES)])
        if self.encoder is not None:
            mean, divisor = self.encoder_scaling
            fixed = numpy.hstack([fixed, (numpy.array([token.vector for token in tokens]) - mean) / divisor])
        tags = numpy.array([tag_ids.get(token.tag, 0) for token in tokens])
        words = Words(ids, tags, fixed, numpy.array([role_ids.get(token.role, 0) for token in tokens]))
        if settings.pretrained != "mapped" or table is None or self.vectors is None:
            return words
        seen = self.pretrained(self.words, settings.word_size)
        here = self.pretrained(spellings, settings.word_size)
        W, b = fit_map(seen[seen.any(axis=1)], table[seen.any(axis=1)])
        return words._replace(mapped=(here @ W + b) * ((ids == 0) & here.any(axis=1))[:, None])


def init_embeddings(init: Initializer, settings: WordSettings, lexicon: Lexicon) -> Params:
    words = init.table(len(lexicon.words), settings.word_size)
    if settings.pretrained in ("tuned", "mapped") and lexicon.vectors is not None:
        start = lexicon.pretrained(lexicon.words, settings.word_size)
        size = lexicon.vectors.size
        words[start.any(axis=1), :size] = start[start.any(axis=1), :size]
    return {"words": words, "tags": init.table(len(lexicon.tags), settings.tag_size)}


def embedding_size(settings: WordSettings, lexicon: Lexicon) -> int:
    fixed = lexicon.frozen_size(settings) + SHAPES * settings.shapes
    return settings.word_size + settings.tag_size + fixed + (lexicon.encoder.size if lexicon.encoder else 0)


def embed(params: Params, words: Words) -> Array:
    """Each token's word vector, tag vector and fixed part, side by side: (tokens, embedding size)."""
    learned = take(params["words"], words.ids)
    if words.mapped is not None:
        learned = learned * ~words.mapped.any(axis=1, keepdims=True) + words.mapped
    return np.concatenate([learned, take(params["tags"], words.tags), words.fixed], axis=1)


def only_tags(settings: WordSettings, embedded: Array) -> Array:
    """The tags' columns of what `embed` gave."""
    return take(embedded.T, slice(settings.word_size, settings.word_size + settings.tag_size)).T


def without_tags(settings: WordSettings, embedded: Array) -> Array:
    """Its other columns: all that describes the word."""
    before, after = slice(settings.word_size), slice(settings.word_size + settings.tag_size, None)
    return np.concatenate([take(embedded.T, before), take(embedded.T, after)]).T


def hide_words(words: Words, rate: float, rng: numpy.random.Generator) -> Words:
    """Word dropout: the model learns what to do with unknown words, and not to trust every tag."""
    keep_word, keep_tag = rng.random((2, len(words.ids))) >= rate
    return words._replace(ids=words.ids * keep_word, tags=words.tags * keep_tag)
