"""A text, its elementary discourse units (EDUs), and what is known about their structure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.trees.constituency import Tree, flatten, join_roots
from rst_from_scratch.trees.conversion import to_arcs, to_forest
from rst_from_scratch.trees.dependency import Arc, nonprojective, top_down
from rst_from_scratch.trees.explanation import ChartExplanation, TransitionExplanation
from rst_from_scratch.trees.fields import store_as_int, tuple_of


class Token(NamedTuple):
    word: str  # normalised as the models see it; the offsets give it as written
    tag: str
    lemma: str
    start: int
    end: int
    role: str = ""  # a treebank's syntax, as "nsubj>" if the head follows; something to learn, never an input
    vector: Any = None  # what a pre-trained encoder made of this token in its context


class Confidence(NamedTuple):
    """How likely a node of a parser's tree is to be right. Both are between 0 and 1."""

    span: float  # that the right tree has a node over the same EDUs
    label: float  # that its nuclearity and relation are right too, if it has


@dataclass(frozen=True)
class EDU:
    text: str  # always document.text[start:end]
    start: int
    end: int
    sentence: int = 0  # counted through the document, from 0
    paragraph: int = 0
    tokens: tuple[Token, ...] = field(default=(), compare=False, repr=False)  # added for a model; not stored

    def __post_init__(self) -> None:
        store_as_int(self, "start", "end", "sentence", "paragraph")


@dataclass(frozen=True)
class Document:
    """Raw text has no EDUs yet, and segmented text no structure yet.

    The structure is kept as it was given, in `forest` or in `arcs`. Read it through `tree` and
    `dependencies`, which convert when they have to.
    """

    text: str
    edus: tuple[EDU, ...] = ()
    forest: tuple[Tree, ...] = ()  # usually one tree
    arcs: tuple[Arc, ...] = ()
    sentences_known: bool = True  # if not, each paragraph counts as one sentence
    inventory: tuple[tuple[str, bool], ...] = ()  # declared relations, used or not: (name, multinuclear)
    name: str = field(default="", compare=False)
    unread: tuple[str, ...] = field(default=(), compare=False)  # what its file held beyond this: "signals"
    explanation: ChartExplanation | TransitionExplanation | None = field(default=None, compare=False)
    confidence: Mapping[tuple[int, int], Confidence] = field(default_factory=dict, compare=False)  # by span

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise RSTError(f"expected a document's text as a string, not {type(self.text).__name__}")
        object.__setattr__(self, "edus", tuple_of(EDU, self.edus, "a list of EDUs"))
        object.__setattr__(self, "forest", tuple_of(Tree, self.forest, "a list of Trees"))
        object.__setattr__(self, "arcs", tuple_of(Arc, self.arcs, "a list of Arcs"))
        before = EDU("", 0, 0, -1, -1)
        for number, edu in enumerate(self.edus, 1):
            if not edu.text.strip():
                raise RSTError(f"EDU {number} is empty")
            in_place = before.end <= edu.start < edu.end <= len(self.text)
            if not in_place or self.text[edu.start : edu.end] != edu.text:
                raise RSTError(f"EDU {number} is not the text at its offsets {edu.start}-{edu.end}")
            step = (edu.sentence - before.sentence, edu.paragraph - before.paragraph)
            if step not in ((0, 0), (1, 0), (1, 1)) or edu.paragraph < 0:
                raise RSTError(f"EDU {number} has its sentence or paragraph number out of order")
            before = edu
        starts = [tree.start for tree in self.forest]
        ends = [tree.end for tree in self.forest]
        if self.forest and [0, *ends] != [*starts, len(self.edus)]:
            raise RSTError(f"the tree does not cover exactly the {len(self.edus)} EDUs")
        if self.arcs and (self.forest or len(top_down(self.arcs)) != len(self.edus)):
            raise RSTError(f"expected either a tree or one arc for each of the {len(self.edus)} EDUs")

    @classmethod
    def from_edus(
        cls,
        texts: Sequence[str],
        sentences: Sequence[int] | None = None,
        paragraphs: Sequence[int] | None = None,
        **fields: Any,
    ) -> Document:
        """Lay EDUs out as a text. Each may come with the number of its sentence and of its paragraph."""
        texts = tuple_of(str, texts, "one document's EDUs as a list of strings")
        sentence_of = _one_for_each(texts, sentences)
        paragraph_of = _one_for_each(texts, paragraphs)
        pieces = []
        edus = []
        start = sentence = paragraph = 0
        for k, text in enumerate(texts):
            if k == 0:
                gap = ""
            elif paragraph_of[k] != paragraph_of[k - 1]:
                gap = "\n\n"
                paragraph += 1
                sentence += 1
            else:
                gap = " "
                if sentence_of[k] != sentence_of[k - 1]:
                    sentence += 1
            pieces.append(gap + text)
            start += len(gap)
            edus.append(EDU(text, start, start + len(text), sentence, paragraph))
            start += len(text)
        return cls("".join(pieces), tuple(edus), sentences_known=sentences is not None, **fields)

    @property
    def parsed(self) -> bool:
        return bool(self.forest or self.arcs)

    @cached_property
    def roots(self) -> tuple[Tree, ...]:
        """The constituency trees, converted from the arcs if need be."""
        self._require_structure()
        return self.forest or to_forest(self.arcs, self.distance)

    @cached_property
    def tree(self) -> Tree:
        """The one constituency tree. Several roots are joined under an `unattached` node."""
        return join_roots(self.roots)

    @cached_property
    def dependencies(self) -> tuple[Arc, ...]:
        """One arc for each EDU, converted from the tree if need be."""
        self._require_structure()
        return self.arcs or to_arcs(self.tree)

    def _require_structure(self) -> None:
        if not self.parsed:
            raise RSTError(f"{self.name or 'the document'} has no tree: parse it first")

    def distance(self, a: int, b: int) -> int:
        """0 if two EDUs share a sentence, 1 if only a paragraph, 2 if neither."""
        if self.edus[a].sentence == self.edus[b].sentence:
            return 0
        if self.edus[a].paragraph == self.edus[b].paragraph:
            return 1
        return 2

    def with_structure(self, structure: Tree | Sequence[Arc] | None) -> Document:
        """The same EDUs with this tree, these arcs, or nothing, in place of what they had."""
        forest: tuple[Tree, ...] = ()
        arcs: tuple[Arc, ...] = ()
        if isinstance(structure, Tree):
            forest = (structure,)
        elif structure is not None:
            arcs = tuple_of(Arc, structure, "a Tree, or a list with an Arc(head, relation) for each EDU")
        return replace(
            self, forest=forest, arcs=arcs, inventory=(), unread=(), explanation=None, confidence={}
        )

    def flattened(self) -> Document:
        """With each cascade of one multinuclear relation as a single node, as annotators draw a list."""
        forest = tuple(map(flatten, self.roots))
        if forest == self.roots:
            return self
        if nonprojective(self.arcs):
            warn(f"{self.name or 'the document'}: crossing arcs were lifted to make a tree")
        spans = {node.span for tree in forest for node in tree.nodes()}
        confidence = {span: figures for span, figures in self.confidence.items() if span in spans}
        return replace(self, forest=forest, arcs=(), explanation=None, confidence=confidence)

    def to_nltk(self) -> Any:
        """An `nltk.Tree` with labels such as "NS:elaboration" and the EDUs' texts as its leaves."""
        import nltk

        def combine(tree: Tree, children: list[Any]) -> Any:
            if not children:
                return nltk.Tree("EDU", [self.edus[tree.start].text])
            return nltk.Tree(tree.label, children)

        return self.tree.fold(combine)

    def __repr__(self) -> str:
        return f"<Document {self.name!r}: {len(self.edus)} EDUs, {'parsed' if self.parsed else 'no tree'}>"

    def _repr_svg_(self) -> str | None:
        """How a notebook shows a document. The one import that points from trees/ to pictures/."""
        from rst_from_scratch.pictures import notebook_svg

        return notebook_svg(self) if self.parsed else None


def _one_for_each(texts: Sequence[str], numbers: Sequence[int] | None) -> Sequence[int]:
    """The number of each EDU's sentence, or paragraph. If none are given, all the EDUs share one."""
    if numbers is None:
        return [0] * len(texts)
    numbers = tuple_of(object, numbers, "a list with a number for each EDU")
    if len(numbers) != len(texts):
        raise RSTError(f"expected one sentence or paragraph number for each of the {len(texts)} EDUs")
    return numbers
