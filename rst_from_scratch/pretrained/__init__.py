"""The shipped models. They share `english.npz`: the word vectors, tagger, lemmas and sentence splitter."""

from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = ("chart", "transition", "segmenter")
