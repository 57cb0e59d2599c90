import random

import pytest

from rst_from_scratch.trees.constituency import SPAN, join, leaf, node
from rst_from_scratch.trees.document import Document

HOSTILE = r"</script><script>alert(1)</script> <!-- &amp; $x$ $\frac$ {{data}} \1" + " \x1b[2J\u202e\ud800"


@pytest.fixture
def story():
    texts = [
        "Although the forecast was fine,",
        "the ferry stayed in port",
        "because its engine had failed.",
        "Some passengers took the train,",
        "and the others went home.",
    ]
    stayed = node([leaf(0), leaf(1), leaf(2)], "SNS", ["adversative-concession", SPAN, "causal-cause"])
    tree = join(stayed, join(leaf(3), leaf(4), "NN", "joint-list"), "NS", "causal-result")
    return Document.from_edus(texts, [0, 0, 0, 1, 1], forest=(tree,), name="ferry")


@pytest.fixture
def hostile():
    """Markup, mathematics and escapes in the text, the relation and the name."""
    tree = join(leaf(0), leaf(1), "NS", "<b>$r$&\x1b[1m")
    return Document.from_edus([HOSTILE, "plain"], forest=(tree,), name="</title><i>$n$\x07")


@pytest.fixture
def long_document():
    """Makes a seeded document of n EDUs, with n-ary nodes and EDUs of very different lengths."""

    def make(n, seed=0):
        rng = random.Random(seed)
        words = ["the", "harbour", "Wednesday", "a", "ferry", "unquestionably", "in", "MAMMOTH", "waited,"]
        texts = [" ".join(rng.choices(words, k=rng.choice([1, 3, 6, 14]))) for _ in range(n)]
        parts = [leaf(position) for position in range(n)]
        while len(parts) > 1:
            roles = rng.choice([r for r in ["NS", "SN", "NN", "NNN", "SNS", "NSS"] if len(r) <= len(parts)])
            names = rng.choices(["elaboration-additional", "mode-means", "organization-preparation"], k=3)
            names = [SPAN if role == "N" else name for role, name in zip(roles, names)]
            at = rng.randrange(len(parts) - len(roles) + 1)
            children = parts[at : at + len(roles)]
            relations = names if "S" in roles else ["joint-list"] * len(roles)
            parts[at : at + len(roles)] = [node(children, roles, relations)]
        return Document.from_edus(texts, forest=tuple(parts), name="long")

    return make
