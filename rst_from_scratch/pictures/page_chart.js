// Why the chart parser made a node: its probabilities, its attention, and the chart beneath it.

function attention(side, start, end, weights) {
  const rows = weights.map(([edu, weight]) => bar("attention", weight, ...eduParts(edu)));
  const others = end - start - weights.length;
  if (others) rows.push(make("p", "note", `and ${others} more, with less weight`));
  return [make("h3", "", `Attention in the ${side} child, ${numbers(start, end)}`), ...rows];
}

function showDecision(node) {
  const { start, split, end, ...decision } = node.decision;
  const nuclearity = node.children.map((child) => child.role).join("");
  const isChosen = (relation) => node.children.some((child) => child.relation === relation);
  const column = (title, bars) => make("div", "", make("h3", "", title), ...bars);
  $("node-title").textContent = `Node ${numbers(start, end)}`;
  $("decision").replaceChildren(
    bar("chosen", decision.probability, `Join ${numbers(start, split)} with ${numbers(split, end)}`),
    make("div", "pair",
      column("Nuclearity", ranking(decision.nuclearity, (name) => name === nuclearity)),
      column("Relation", ranking(decision.relations, isChosen))),
  );
  const [left, right] = decision.attention;
  const weights = left ? [attention("left", start, split, left), attention("right", split, end, right)] : [];
  $("attention").replaceChildren(...weights.flat());
}

// Draws the searched spans inside `node` as a pyramid. `inTree` maps "start,end" to a node's index.
function showChart(node, inTree, go) {
  const canvas = $("chart"), size = node.end - node.start, width = canvas.clientWidth;
  const column = Math.min(width / size, 90), row = Math.min(28, 200 / (size - 1));
  const cellWidth = Math.max(column, 4), cellHeight = Math.max(row, 4), base = row * (size - 2) + cellHeight;
  const x = (position) => width / 2 + (position - node.start - size / 2) * column;
  const cells = data.cells
    .filter(([start, end]) => node.start <= start && end <= node.end)
    .map(([start, end, score, split]) => ({
      start, end, score, split,
      index: inTree.get(`${start},${end}`),
      perJoin: score === null ? null : score / (end - start - 1),
      box: [x((start + end) / 2) - cellWidth / 2, 1 + (size - end + start) * row, cellWidth, cellHeight],
    }));
  const scores = cells.map((cell) => cell.perJoin).filter((score) => score !== null).sort((a, b) => a - b);
  const low = scores[Math.floor(scores.length / 50)], high = scores.at(-1); // a few outliers set no scale

  canvas.width = width * devicePixelRatio;
  canvas.height = (base + 20) * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: "11px sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const { start, end, perJoin, score, box: [left, top] } of cells) {
    const shade = perJoin === null ? 0 : high > low ? Math.max(0, (perJoin - low) / (high - low)) : 0.5;
    const gap = cellHeight > 8 ? 1 : 0;
    pen.fillStyle = `hsl(212 70% ${95 - 35 * shade}%)`;
    pen.fillRect(left + gap, top + gap, cellWidth - 2 * gap, cellHeight - 2 * gap);
    pen.fillStyle = "#1f2933";
    const text = (column >= 70 ? `${numbers(start, end)}: ` : "") + (score?.toFixed(2) ?? "none");
    if (column >= 40 && row >= 14) pen.fillText(text, left + column / 2, top + row / 2, column - 6);
  }
  Object.assign(pen, { strokeStyle: "#b3361f", lineWidth: cellHeight > 8 ? 1.5 : 1, fillStyle: "#5f6b78" });
  for (const cell of cells) if (cell.index !== undefined) pen.strokeRect(...cell.box);
  for (let edu = node.start; edu < node.end; edu += Math.ceil(32 / column)) {
    pen.fillText(edu + 1, Math.max(12, Math.min(width - 12, x(edu + 0.5))), base + 12);
  }

  const cellAt = ({ offsetX, offsetY }) => {
    const hits = cells.filter(({ box: [left, top, w, h] }) =>
      left <= offsetX && offsetX < left + w && top <= offsetY && offsetY < top + h);
    return hits.find((cell) => cell.index !== undefined) ?? hits.at(-1);
  };
  const describe = (cell) => {
    $("cell").textContent = !cell ? `Searched spans: ${cells.length} of ${(size * (size - 1)) / 2}. Point at one to read it.`
      : `EDUs ${numbers(cell.start, cell.end)}: best score ${cell.score ?? "none"}, `
        + `joining ${numbers(cell.start, cell.split)} with ${numbers(cell.split, cell.end)}.`;
  };
  canvas.onmousemove = (event) => describe(cellAt(event));
  canvas.onmouseleave = () => describe();
  canvas.onclick = (event) => {
    const cell = cellAt(event);
    if (cell?.index !== undefined) go(cell.index);
    describe(cell);
  };
  describe();
}

function explainChart() {
  const key = ({ start, end }) => `${start},${end}`;
  const decisions = new Map(data.decisions.map((decision) => [key(decision), decision]));
  const nodes = data.nodes.filter((node) => node.nucleus && (node.decision = decisions.get(key(node))));
  if (!nodes.length) return;
  const inTree = new Map(nodes.map((node, index) => [key(node), index]));
  $("chart-panel").hidden = false;
  const go = navigation(nodes.length, $("previous-node"), $("next-node"), (index, byKey) => {
    highlight("selected", [nodes[index]]);
    if (byKey) nodes[index].row.scrollIntoView({ block: "nearest" });
    showDecision(nodes[index]);
    showChart(nodes[index], inTree, (other) => go(other));
  });
  for (const node of data.nodes) {
    const index = inTree.get(key(node)) ?? (node.parent && inTree.get(key(node.parent)));
    if (index !== undefined) node.row.onclick = () => go(index);
  }
}
