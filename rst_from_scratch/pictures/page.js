// Runs last: the tree, then whichever explanation the document has.

showTree();
if (data.decisions) explainChart();
if (data.steps) explainSteps();

// A wide diagram shrinks a little to fit, and scrolls beyond that.
const diagram = document.querySelector("#diagram svg");
if (diagram) diagram.style.minWidth = `${0.65 * parseFloat(diagram.getAttribute("width"))}pt`;

const total = data.edus.length;
const whole = data.shown[1] - data.shown[0] === total;
$("summary").textContent = [
  whole ? `${total} EDU${total === 1 ? "" : "s"}.` : `EDUs ${numbers(...data.shown)} of ${total}.`,
  data.decisions ? "Click a node, or press ← and →, to see why the chart parser made it." : "",
  data.steps ? "Press ← and → to step through the parse, or click an EDU to see it attached." : "",
].join(" ").trim();
