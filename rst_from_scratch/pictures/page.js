// Runs last: the tree, then whichever explanation the document has.

showTree();
if (data.decisions) explainChart();
if (data.steps) explainSteps();

const total = data.edus.length;
const whole = data.shown[1] - data.shown[0] === total;
$("summary").textContent = [
  whole ? `${total} EDU${total === 1 ? "" : "s"}.` : `EDUs ${numbers(...data.shown)} of ${total}.`,
  data.decisions ? "Click a node, or press ← and →, to see why the chart parser made it." : "",
  data.steps ? "Press ← and → to step through the parse, or click an EDU to see it attached." : "",
].join(" ").trim();
