// The foldable tree. Spans are half-open and count from 0, as in Python; only `numbers` counts from 1.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const LEVELS = 16; // after this many, the indentation starts again

// Strings become text nodes, never markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const numbers = (start, end) => (end - start === 1 ? `${end}` : `${start + 1}–${end}`);
const percent = (share) => (share === null ? "?" : `${(100 * share).toFixed(1)}%`);
const eduParts = (edu) => [make("span", "numbers", `${edu + 1} `), make("span", "text", data.edus[edu])];

function bar(className, share, ...label) {
  const element = make("div", `bar ${className}`, ...label, make("span", "numbers", percent(share)));
  element.style.setProperty("--share", percent(share ?? 0));
  return element;
}

function ranking(probabilities, isChosen) {
  const listed = probabilities.filter(([name], rank) => rank < 5 || isChosen(name));
  return listed.map(([name, share]) => bar(isChosen(name) ? "chosen" : "", share, make("span", "", name)));
}

// Gives each node its parent, children, depth, and head: the EDU that its leftmost nuclei lead to.
function linkNodes() {
  for (const node of data.nodes) {
    node.parent = data.nodes[node.parent];
    node.children = [];
    node.depth = node.parent ? node.parent.depth + 1 : 0;
    node.parent?.children.push(node);
  }
  for (const node of [...data.nodes].reverse()) {
    node.nucleus = node.children.find((child) => child.role === "N");
    const shown = data.shown[0] <= node.start && node.start < data.shown[1];
    node.head = node.nucleus ? node.nucleus.head : shown ? node.start : null;
  }
}

function makeRow(node) {
  const row = make("div", "row");
  const skipped = node.depth - (node.depth % LEVELS);
  row.style.setProperty("--depth", node.depth - skipped);
  if (node.nucleus) {
    node.toggle = make("button", "fold");
    node.toggle.setAttribute("aria-label", `Fold or unfold EDUs ${numbers(node.start, node.end)}`);
    node.toggle.onclick = (event) => {
      event.stopPropagation();
      node.folded = !node.folded;
      refold();
    };
  }
  row.append(node.toggle ?? make("span", "fold"));
  if (skipped) row.append(make("span", "numbers", `+${skipped}`));
  if (node.role) {
    const arrow = node.role === "N" ? "" : node.start < node.parent.nucleus.start ? "↓" : "↑";
    row.append(make("b", `role ${node.role}`, node.role + arrow));
  }
  if (node.relation) row.append(make("span", "relation", node.relation));
  row.append(make("span", "numbers", numbers(node.start, node.end)));
  row.append(make("span", node.nucleus ? "text gist" : "text", data.edus[node.head] ?? "…"));
  return row;
}

function refold() {
  for (const node of data.nodes) {
    node.hidden = Boolean(node.parent && (node.parent.hidden || node.parent.folded));
    node.row.hidden = node.hidden;
    node.row.classList.toggle("folded", Boolean(node.folded));
    node.toggle?.setAttribute("aria-expanded", !node.folded);
  }
}

function highlight(className, nodes) {
  for (const row of document.querySelectorAll(`.row.${className}`)) row.classList.remove(className);
  for (const node of nodes) node.row.classList.add(className);
}

function showTree() {
  linkNodes();
  for (const node of data.nodes) $("tree").append((node.row = makeRow(node)));
  const deepest = data.nodes.reduce((depth, node) => Math.max(depth, node.depth), 0);
  $("levels").max = Math.min(deepest, 40); // the last notch shows every level
  $("levels").value = $("levels").max;
  $("levels").oninput = ({ target }) => {
    for (const node of data.nodes) node.folded = target.value !== target.max && node.depth >= target.value;
    refold();
  };
  refold();
}

// Walks through `count` things with two buttons and the keys ←, →, Home and End. Returns `go(index)`.
function navigation(count, previous, next, show) {
  let current = 0;
  function go(index, byKey = false) {
    current = Math.max(0, Math.min(count - 1, index));
    previous.disabled = current === 0;
    next.disabled = current === count - 1;
    show(current, byKey);
  }
  previous.onclick = () => go(current - 1);
  next.onclick = () => go(current + 1);
  document.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: count - 1 }[event.key];
    if (index === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.closest?.("input, #diagram")) return;
    event.preventDefault();
    go(index, true);
  });
  $("tree").classList.add("explained");
  go(0);
  return go;
}
