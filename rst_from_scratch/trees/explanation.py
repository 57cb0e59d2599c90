"""Why a parser chose its tree, as plain data for other code to draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Decision:
    """One node of the chart parser's tree: (start, split) joined with (split, end)."""

    start: int
    split: int
    end: int
    probability: float  # of this join: among the span's splits, or by eq. 16 under the paper's presets
    nuclearity: dict[str, float]  # eq. 17
    relations: dict[str, float]  # eq. 18
    attention: tuple[float, ...]  # eq. 8 for each EDU; each child's weights sum to 1; () without attention


@dataclass(frozen=True)
class ChartExplanation:
    decisions: tuple[Decision, ...]
    cells: dict[tuple[int, int], tuple[float, int]]  # searched span of 2+ EDUs -> best score, best split


@dataclass(frozen=True)
class Step:
    """One state of the transition parser, and what it did there. Position n, after the last EDU, is ROOT."""

    stack: tuple[int, ...]  # the top items, topmost last
    stack_size: int
    buffer: tuple[int, ...]  # the front items, frontmost first
    buffer_size: int
    action: str
    arc: tuple[int, int, str] | None  # the head, dependent and relation that the action adds
    probabilities: dict[str, float]  # eq. 4 for the likeliest feasible actions


@dataclass(frozen=True)
class TransitionExplanation:
    steps: tuple[Step, ...]
