"""The features of section 5.1: (a) to (d) describe an EDU, and (e) a parser state."""

from dataclasses import dataclass

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.nn.embeddings import Lexicon, Words, WordSettings
from rst_from_scratch.nn.encoder import Phrases
from rst_from_scratch.nn.operations import Array, one_hot, run_starts
from rst_from_scratch.transition.arc_standard import Item, State
from rst_from_scratch.trees.document import EDU, Document
from rst_from_scratch.trees.layout import BUCKETS, EDGE, breaks, bucket, layout, places, run_lengths

WORD_FEATURES = ("fw", "sw", "lw")  # (a) the first, second and last word
TAG_FEATURES = ("fp", "sp", "lp")  # (b) their tags
POSITIONS = 5  # (c)

# (d) The paper counts 61 conjunctions and does not list them.
CONJUNCTIONS = """
    accordingly after afterwards also although and as because before besides but consequently despite
    either else eventually except finally first for furthermore hence however if indeed instead later
    likewise meanwhile moreover neither nevertheless next nonetheless nor once or otherwise overall rather
    similarly since so still than that then thereby therefore though thus unless until when whenever where
    whereas whether while without yet
""".split()  # noqa: SIM905
_CONJUNCTION = {word: k for k, word in enumerate(CONJUNCTIONS, 1)}


def feature_names(setting: str) -> list[str]:
    names = setting.replace("+", " ").split()
    known = (*WORD_FEATURES, *TAG_FEATURES, "position", "conjunction")
    if unknown := [name for name in names if name not in known]:
        raise RSTError(f"there is no feature '{unknown[0]}': join some of {', '.join(known)} with +")
    return names


@dataclass(frozen=True)
class Inputs:
    """A document of n EDUs as the network sees it."""

    words: Words
    phrases: Phrases
    edge_words: Array  # (n, 3) the positions of each EDU's first, second and last word
    positions: Array  # (n, POSITIONS) in buckets
    conjunction: Array  # (n,) the first one in the EDU, from 1; 0 for none
    sentence: Array  # (n + 1,) ROOT has a sentence and a paragraph of its own
    paragraph: Array
    breaks: Array  # (n + 2,) see trees/layout.py
    paragraph_vectors: Array = None  # (n, size)

    @property
    def n(self) -> int:
        return len(self.positions)

    def distance(self, a: Array, b: Array) -> Array:
        """0 where two EDUs share a sentence, 1 where only a paragraph, 2 where neither."""
        return (self.sentence[a] != self.sentence[b]) * 1 + (self.paragraph[a] != self.paragraph[b])


def prepare(
    settings: WordSettings,
    lexicon: Lexicon,
    document: Document,
    whole_sentences: bool = False,
    table: Array = None,
) -> Inputs:
    """The document's EDUs must have their tokens. `table` is as in `Lexicon.number`."""
    edus = document.edus
    lengths, runs = (np.array(run_lengths(document, whole)) for whole in (False, whole_sentences))
    sentence, paragraph = [edu.sentence for edu in edus], [edu.paragraph for edu in edus]
    positions = [
        [bucket(count) for count in (edu.paragraph, in_paragraph[0], edu.sentence, *in_sentence)]
        for edu, in_paragraph, in_sentence in zip(edus, places(paragraph), places(sentence))
    ]
    return Inputs(
        lexicon.number(settings, [token for edu in edus for token in edu.tokens], table),
        Phrases(lengths, runs, one_hot(layout(document), BUCKETS)),
        run_starts(lengths)[:, None] + np.stack([0 * lengths, lengths > 1, lengths - 1], axis=1),
        np.array(positions),
        np.array([_conjunction(edu) for edu in edus]),
        np.array([*sentence, sentence[-1] + 1]),
        np.array([*paragraph, paragraph[-1] + 1]),
        np.array([*breaks(document), EDGE]),
    )


def _conjunction(edu: EDU) -> int:
    return next((_CONJUNCTION[word] for t in edu.tokens if (word := t.word.lower()) in _CONJUNCTION), 0)


# The EDUs that a decision turns on, as columns of `focus`: the heads of the top three stack items, the first
# and last EDUs of the top two, and the heads of the first two buffer items.
FOCUS = 9
TOP, UNDER, THIRD, TOP_FIRST, TOP_LAST, UNDER_FIRST, UNDER_LAST, FRONT, SECOND = range(FOCUS)


def focus(state: State) -> Array:
    """(FOCUS,) positions. Position n, ROOT, stands in for what is missing."""
    root = Item(state.n, state.n, state.n)
    top, under, third, *_ = *state.stack.take(3), root, root, root
    front, second, *_ = *state.buffer.take(2), root, root
    edges = top.first, top.last, under.first, under.last
    return np.array([top.head, under.head, third.head, *edges, front.head, second.head])


PAIR_FEATURES = 2


def pair_features(inputs: Inputs, focused: Array) -> Array:
    """(e) Whether the top EDUs of stack and buffer share a sentence, and a paragraph."""
    top, front = focused[..., TOP], focused[..., FRONT]
    shared = [unit[top] == unit[front] for unit in (inputs.sentence, inputs.paragraph)]
    return np.array(shared, np.float32).T


_EDGES = np.array([TOP_FIRST, TOP_LAST, UNDER_FIRST, TOP, UNDER, THIRD])
_AFTER = _EDGES == TOP_LAST  # the break after this one; before the others
_PAIRS = np.array(
    [(UNDER, TOP), (TOP_FIRST, TOP_LAST), (UNDER_FIRST, UNDER_LAST), (TOP, FRONT), (THIRD, UNDER)]
)
_ONE_HOT = np.eye(4, dtype=np.float32)
LAYOUT_FEATURES = 4 * len(_EDGES) + (3 + 1) * len(_PAIRS)


def layout_features(inputs: Inputs, focused: Array) -> Array:
    """The kind of break at each of `_EDGES`; for each of `_PAIRS`, what they share and their distance."""
    a, b, shape = focused[..., _PAIRS[:, 0]], focused[..., _PAIRS[:, 1]], (*focused.shape[:-1], -1)
    edges = _ONE_HOT[inputs.breaks[focused[..., _EDGES] + _AFTER]].reshape(shape)
    shared = _ONE_HOT[inputs.distance(a, b), :3].reshape(shape)
    return np.concatenate([edges, shared, np.log1p(np.abs(b - a), dtype=np.float32) / 2], axis=-1)
