"""The features of section 5.1: (a) to (d) describe an EDU; (e), and more of its kind, a parser state."""

import math
from dataclasses import dataclass

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.jia2016.arc_standard import Item, State
from rst_from_scratch.nn.operations import Array
from rst_from_scratch.trees.document import EDU, Document
from rst_from_scratch.trees.layout import (
    BUCKETS,
    EDGE,
    breaks,
    bucket,
    layout,
    places,
    run_lengths,
    tokens_of,
)
from rst_from_scratch.tuned.edu_vectors import Phrases
from rst_from_scratch.tuned.embeddings import Lexicon, Words
from rst_from_scratch.tuned.operations import one_hot
from rst_from_scratch.tuned.runs import run_starts
from rst_from_scratch.tuned.transition.settings import Settings

WORD_FEATURES = ("fw", "sw", "lw")  # (a) the first, second and last word
TAG_FEATURES = ("fp", "sp", "lp")  # (b) their tags
POSITIONS = 5  # (c)
# A copy of jia2016's list. Stored models depend on this one, so that one is free to edit.
CONJUNCTIONS = """
    accordingly after afterwards also although and as because before besides but consequently despite
    either else eventually except finally first for furthermore hence however if indeed instead later
    likewise meanwhile moreover neither nevertheless next nonetheless nor once or otherwise overall rather
    similarly since so still than that then thereby therefore though thus unless until when whenever where
    whereas whether while without yet
""".split()  # noqa: SIM905
_CONJUNCTION = {word: k for k, word in enumerate(CONJUNCTIONS, 1)}  # (d)

# The EDUs that a decision turns on, as places in `key_edus`: the heads of the top three stack items, the
# first and last EDUs of the top two, and the heads of the first two buffer items.
KEY_EDUS = 9
TOP, UNDER, THIRD, TOP_FIRST, TOP_LAST, UNDER_FIRST, UNDER_LAST, FRONT, SECOND = range(KEY_EDUS)

_EDGES = (TOP_FIRST, TOP_LAST, UNDER_FIRST, TOP, UNDER, THIRD)
_PAIRS = ((UNDER, TOP), (TOP_FIRST, TOP_LAST), (UNDER_FIRST, UNDER_LAST), (TOP, FRONT), (THIRD, UNDER))
_BREAK, _APART = np.eye(4).tolist(), np.eye(3).tolist()  # one-hot
PAIR_FEATURES = 2
LAYOUT_FEATURES = 4 * len(_EDGES) + (3 + 1) * len(_PAIRS)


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
    sentence: list[int]  # (n + 1,) ROOT has a sentence and a paragraph of its own
    paragraph: list[int]
    breaks: list[int]  # (n + 2,) see trees/layout.py
    fine: Array  # (n,) for a side task; 0 where it is not known
    paragraph_vectors: Array = None  # (n, size)

    @property
    def n(self) -> int:
        return len(self.positions)


def prepare(settings: Settings, lexicon: Lexicon, document: Document, table: Array = None) -> Inputs:
    """The document's EDUs must have their tokens. `table` is as in `Lexicon.number`."""
    edus = document.edus
    lengths = np.array(run_lengths(document, False))
    runs = np.array(run_lengths(document, settings.whole_sentences))
    sentence = [edu.sentence for edu in edus]
    paragraph = [edu.paragraph for edu in edus]
    positions = [
        [bucket(count) for count in (edu.paragraph, in_paragraph[0], edu.sentence, *in_sentence)]
        for edu, in_paragraph, in_sentence in zip(edus, places(paragraph), places(sentence))
    ]
    return Inputs(
        lexicon.number(settings.words, tokens_of(document), table),
        Phrases(lengths, runs, one_hot(layout(document), BUCKETS)),
        run_starts(lengths)[:, None] + np.stack([0 * lengths, lengths > 1, lengths - 1], axis=1),
        np.array(positions),
        np.array([_conjunction(edu) for edu in edus]),
        [*sentence, sentence[-1] + 1],
        [*paragraph, paragraph[-1] + 1],
        [*breaks(document), EDGE],
        lexicon.fine_numbers(edus),
    )


def _conjunction(edu: EDU) -> int:
    for token in edu.tokens:
        if token.word.lower() in _CONJUNCTION:
            return _CONJUNCTION[token.word.lower()]
    return 0


def key_edus(state: State) -> list[int]:
    """KEY_EDUS positions. Position n, ROOT, stands in for what is missing."""
    root = Item(state.n, state.n, state.n)
    top, under, third, *_ = *state.stack.take(3), root, root, root
    front, second, *_ = *state.buffer.take(2), root, root
    edges = top.first, top.last, under.first, under.last
    return [top.head, under.head, third.head, *edges, front.head, second.head]


def pair_features(settings: Settings, inputs: Inputs, positions: list[int]) -> list[float]:
    """(e) Whether the stack's top shares a sentence, and a paragraph, with the EDU that the settings name."""
    top, other = positions[TOP], positions[FRONT if settings.pair_with == "buffer" else UNDER]
    units = (inputs.sentence, inputs.paragraph) if settings.pair_features else ()
    return [float(unit[top] == unit[other]) for unit in units]


def layout_features(inputs: Inputs, positions: list[int]) -> list[float]:
    """The kind of break at each of `_EDGES`; for each of `_PAIRS`, what they share and their distance."""
    sentence, paragraph = inputs.sentence, inputs.paragraph
    kinds, distances = [], []
    for place in _EDGES:  # the break after the last EDU of the top item; before each of the others
        kinds += _BREAK[inputs.breaks[positions[place] + (place == TOP_LAST)]]
    for first, second in _PAIRS:
        a, b = positions[first], positions[second]
        kinds += _APART[(sentence[a] != sentence[b]) + (paragraph[a] != paragraph[b])]
        distances.append(math.log1p(abs(b - a)) / 2)
    return kinds + distances


def state_features(settings: Settings, inputs: Inputs, positions: list[int]) -> Array:
    """Those of the two kinds that the settings ask for."""
    pair = pair_features(settings, inputs, positions)
    layout = layout_features(inputs, positions) if settings.focus_features else []
    return np.array(pair + layout, np.float32)
