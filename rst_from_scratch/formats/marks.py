"""EDU texts as files hold them: on one line, with <S> after a sentence and <P> after a paragraph."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from rst_from_scratch.formats.decoding import check_count
from rst_from_scratch.trees.document import Document

_MARK = re.compile(r"<[SsP]>$")
_LOOKALIKE = re.compile(r"<(\\*[SsP]>)$")


def fold(text: str) -> str:
    """Tabs and line breaks, with the spaces around them, become one space."""
    pieces = (piece.strip() for piece in re.sub("[\t\0]", "\n", text).splitlines())
    return " ".join(filter(None, pieces)) or "\ufffd"


def escape(text: str) -> str:
    r"""A text that itself ends in <S> is written with <\S>, so that it is not taken for the mark."""
    return _LOOKALIKE.sub(r"<\\\1", text)


def marked(document: Document, texts: Sequence[str]) -> list[str]:
    """These texts, one for each EDU, with <S> wherever a sentence is known to end."""
    following = [edu.sentence for edu in document.edus[1:]] + [-1]
    return [
        escape(text) + " <S>" * (document.sentences_known and edu.sentence != after)
        for text, edu, after in zip(texts, document.edus, following)
    ]


def from_marked(texts: Sequence[str], **fields: Any) -> Document:
    """The document of these EDU texts. Without any <S>, its sentences are unknown."""
    check_count(len(texts))
    bare, ends = [], []
    for text in texts:
        text, marks = text.strip(), ""
        while _MARK.match(text[-3:]) and len(marks) < 4:
            text, marks = text[:-3].rstrip(), marks + text[-2].upper()
        bare.append(re.sub(r"<\\(\\*[SsP]>)$", r"<\1", text))
        ends.append(marks)
    sentences, paragraphs = ([0, *accumulate(int(mark in end) for end in ends)][:-1] for mark in "SP")
    return Document.from_edus(bare, sentences if "S" in "".join(ends) else None, paragraphs, **fields)
