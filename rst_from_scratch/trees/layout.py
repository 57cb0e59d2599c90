"""Where each EDU stands in its sentence, paragraph and document, as small whole numbers for a model."""

from bisect import bisect_left
from itertools import groupby

from rst_from_scratch.trees.document import Document

BUCKETS = 8  # every number here is below this


def bucket(count: int) -> int:
    """0, 1, 2, 3, 4-5, 6-9, 10-19, 20 or more."""
    return bisect_left((0, 1, 2, 3, 5, 9, 19), count)


def places(groups: list[int]) -> list[tuple[int, int]]:
    """How many members of its group come before and after each item: [7, 7, 8] -> (0, 1), (1, 0), (0, 0)."""
    sizes = [len(list(run)) for _, run in groupby(groups)]
    return [(k, size - 1 - k) for size in sizes for k in range(size)]


WITHIN, SENTENCE, PARAGRAPH, EDGE = range(4)  # the kinds of break; EDGE is either end of the document


def breaks(document: Document) -> list[int]:
    """The kind of break at each of the n + 1 edges of EDUs."""
    return [EDGE, *(document.distance(k - 1, k) for k in range(1, len(document.edus))), EDGE]


def run_lengths(document: Document, whole_sentences: bool) -> list[int]:
    """The number of tokens in each sentence, or in each EDU."""
    runs = groupby(document.edus, lambda edu: edu.sentence if whole_sentences else edu.start)
    return [sum(len(edu.tokens) for edu in run) for _, run in runs]


LAYOUT_FACTS = 7


def layout(document: Document) -> list[tuple[int, ...]]:
    """For each EDU: the breaks on its two sides, its length, its place in its sentence from both ends, and
    its sentence's place in the paragraph from both ends."""
    edus, edges = document.edus, breaks(document)
    in_sentence = places([edu.sentence for edu in edus])
    in_paragraph = places(list({edu.sentence: edu.paragraph for edu in edus}.values()))
    return [
        (
            edges[k],
            edges[k + 1],
            *map(bucket, (len(edu.tokens) // 2, *in_sentence[k], *in_paragraph[edu.sentence])),
        )
        for k, edu in enumerate(edus)
    ]
