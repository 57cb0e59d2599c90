"""Dictionary forms: spelling rules for regular English words, and a learned table of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

Lemmas = dict[tuple[str, str], str]  # (word in lower case, tag) -> lemma

_PLURAL = [("ies", "y"), ("sses", "ss"), ("shes", "sh"), ("ches", "ch"), ("xes", "x"), ("s", "")]
_SILENT_E = ("at", "iz", "is", "ur", "ag", "bl", "pl", "tl", "dl", "gl", "ud", "id", "c", "v", "u", "z")


def _stems(ending: str) -> list[tuple[str, str]]:
    doubled = [(2 * letter + ending, letter) for letter in "bgmnprt"]
    return [*doubled, *((stem + ending, stem + "e") for stem in _SILENT_E), (ending, "")]


_PAST = [("ied", "y"), *_stems("ed")]
_ENDINGS = {"NNS": _PLURAL, "NNPS": _PLURAL, "VBZ": _PLURAL, "VBD": _PAST, "VBN": _PAST, "VBG": _stems("ing")}


@lru_cache(maxsize=20_000)
def _by_rule(word: str, tag: str) -> str:
    for ending, replacement in _ENDINGS.get(tag, ()):
        if word.endswith(ending) and len(word) > len(ending):
            return word.removesuffix(ending) + replacement
    return word


def learn_lemmas(examples: Iterable[tuple[str, str, str]]) -> Lemmas:
    """From (word, tag, lemma) triples, keep each word's commonest lemma where the rules miss it."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, tag, lemma in examples:
        counts[word.lower(), tag][lemma.lower()] += 1
    commonest = {key: lemmas.most_common(1)[0][0] for key, lemmas in sorted(counts.items())}
    return {key: lemma for key, lemma in commonest.items() if lemma != _by_rule(*key)}


def lemmatize(word: str, tag: str, table: Lemmas) -> str:
    """The lemma, always in lower case."""
    word = word.lower()
    return table.get((word, tag)) or _by_rule(word, tag)
