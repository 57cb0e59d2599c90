"""Which language a text is in, and what the English models share."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache

from rst_from_scratch import pretrained
from rst_from_scratch.errors import RSTError, option
from rst_from_scratch.models.archive import read_archive
from rst_from_scratch.nn.gradients import unflatten
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.text.vectors import Vectors

FEWEST_BYTES = 12  # of a text's words in UTF-8. Less than this shows no language.
SURE = 20  # by how much a language's log-probability must exceed that of the expected ones
_WORD = re.compile(r"[^\W\d_]+")
_MASK = re.compile(r"([_*xX#█])\1*")  # how a corpus hides the words that it may not publish
_NAMES = {"ar": "Arabic", "de": "German", "en": "English", "es": "Spanish", "fr": "French", "hi": "Hindi"}
_NAMES |= {"it": "Italian", "ja": "Japanese", "pt": "Portuguese", "ru": "Russian", "zh": "Chinese"}


@cache
def english() -> tuple[Preprocessor, Vectors]:
    """What the shipped English models share, and what a new English model starts from."""
    arrays = unflatten(read_archive(pretrained.FOLDER / "english.npz", "model")[1])
    return Preprocessor.from_arrays(arrays["preprocessor"]), Vectors.from_arrays(arrays["vectors"])


def other_language(text: str, expected: Sequence[str], learned: Container[str] = ()) -> str | None:
    """The code of the text's language, if that is surely none of `expected`. `learned` are words of those.

    Counting known words costs nothing, and settles most texts. The identifier takes a second to load.
    """
    # A word with a capital is often a name, and says nothing of the language around it.
    sample = " ".join(chunk for chunk in text.split() if not chunk.istitle() or len(chunk) > 15).lower()
    if len("".join(_WORD.findall(sample)).encode()) < FEWEST_BYTES:
        return None
    looks_english = any(_is_mostly_in(english()[1].rows, part) for part in (sample, text.lower()))
    looks_expected = "en" in expected if looks_english else _is_mostly_in(learned, sample)
    if looks_expected:
        return None
    import py3langid

    ranking = py3langid.rank(sample[:20_000])
    best, best_score = ranking[0]
    expected_score = max(score for language, score in ranking if language in expected)
    return best if best_score - expected_score > SURE and best != "zxx" else None  # zxx: no language


def _is_mostly_in(known: Container[str], text: str) -> bool:
    """Counted in letters, since short words are alike in many languages."""
    words = _WORD.findall(text)
    return sum(len(word) for word in words if word in known) >= 0.75 * sum(map(len, words))


def languages_of(texts: Sequence[str]) -> tuple[str, ...]:
    """Those of at least a twentieth of the texts. A text counts as English unless it surely is not."""
    counts = Counter(other_language(text, ["en"]) or "en" for text in texts)
    return tuple(sorted(language for language, count in counts.items() if count >= len(texts) / 20))


def names(languages: Sequence[str]) -> str:
    return " and ".join(_NAMES.get(code, f"the language '{code}'") for code in languages)


def check_language(
    text: str, languages: Sequence[str], learned: Container[str], kind: str, chosen_by: str = "model"
) -> None:
    """Refuse a text that a model cannot read. With no `languages`, the model reads any.

    `chosen_by` is the option that names this model.
    """
    chunks = text.split()
    masks = [chunk for chunk in chunks if _MASK.fullmatch(chunk)]
    if len(masks) >= max(5, 0.6 * len(chunks)):
        raise RSTError(
            f"the words are masked, as in '{' '.join(masks[:3])[:30]}': "
            f"restore the text, or add {option('any_language')} to insist"
        )
    if languages and (found := other_language(text, languages, learned)):
        shipped = "segmenter-multilingual" if kind == "segmenter" else "chart-multilingual"
        raise RSTError(
            f"the text seems to be in {names([found])}, and the {kind} model learned {names(languages)}: "
            f"use {option(chosen_by, shipped)}, which downloads FacebookAI/xlm-roberta-base (1.1 GB) once, "
            f"or add {option('any_language')} to insist"
        )
