"""The result of an evaluation, and the table that it prints as."""

from collections.abc import Iterator
from typing import Any

CLASSES = {"gum": "by GUM's coarse classes", "rst-dt": "by RST-DT's coarse classes", None: "as written"}
METRICS = {
    "parseval": "Original Parseval",
    "rst_parseval": "RST-Parseval",
    "dependency": "Dependencies, root counted",
    "segmentation": "Segmentation",
}
BASELINES = {
    "right_branching": "baseline: right-branching",
    "by_layout": "baseline: by sentence and paragraph",
    "attach_to_previous": "baseline: attach to the previous EDU",
    "edu_per_sentence": "baseline: one EDU a sentence",
}
WIDTH = 42  # of the first column


class Evaluation(dict[str, Any]):
    """A dict of percentages, `result["parseval"]["Full"]`, that prints as a table. See docs/metrics.md."""

    def __repr__(self) -> str:
        blocks = [self._header(), *map(self._scores, METRICS), self._relations()]
        return "\n\n".join(filter(None, map("\n".join, blocks)))

    def _header(self) -> Iterator[str]:
        edus = self["edus"]
        size = f"{self['documents']:,} document{'s' * (self['documents'] != 1)}"
        if self["same_edus"]:
            yield f"{size}, the same {edus['gold']:,} EDU{'s' * (edus['gold'] != 1)} on both sides."
        else:
            yield f"{size}, {edus['gold']:,} gold and {edus['predicted']:,} predicted EDUs."
        if self["left_out"]:
            yield f"Incomplete: {len(self['left_out']):,} more could not be scored."
        if "parseval" not in self:
            yield "Only the EDUs are compared: trees are needed on both sides for more."
            return
        if not self["same_edus"]:
            yield "The EDUs differ, so each score is an end-to-end F1 over stretches of text."
        if self["relations_metric"] == "dependency":
            yield "The gold files hold arcs alone, so Parseval compares trees converted from arcs."
        yield f"Relations {CLASSES[self['classes']]}; the baselines always say {self['baseline_relation']}."

    def _scores(self, metric: str) -> Iterator[str]:
        if metric not in self or (metric == "segmentation" and self["same_edus"] and "parseval" in self):
            return
        systems = {"predicted": self} | {BASELINES[name]: row for name, row in self["baselines"].items()}
        systems["ceiling: gold arcs made into trees"] = self.get("ceiling", {})
        yield _row(f"{METRICS[metric]} ({self['average']})", *self[metric])
        for name, scores in systems.items():
            if metric in scores:
                yield _row(f"  {name}", *(f"{value:.1f}" for value in scores[metric].values()))

    def _relations(self) -> Iterator[str]:
        if not self.get("relations"):
            return
        metric = {"parseval": "original Parseval", "dependency": "labelled arcs"}[self["relations_metric"]]
        yield _row(f"By relation ({metric}, micro)", "P", "R", "F1", "gold", "pred.")
        for name, row in self["relations"].items():
            percentages = (f"{row[key]:.1f}" for key in ("P", "R", "F1"))
            yield _row(f"  {name}", *percentages, str(row["gold"]), str(row["predicted"]))


def _row(title: str, *cells: str) -> str:
    return title.ljust(WIDTH) + "".join(cell.rjust(7) for cell in cells)
