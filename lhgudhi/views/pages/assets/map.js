// Plotly draws dots and lines only. Words go into text nodes of our own, as Plotly reads text as markup.
const plot = byId("plot");
const ACCENT = "#7fd4ff";
const SCALES = {
  frequency: { name: "frequency", stops: ["#ffffff", "#ff8a65", "#d7191c"], ends: () => ["common", "rare"] },
  component: { name: "component" },
  homology: {
    name: "local homology",
    stops: ["#46327e", "#2c728e", "#28ae80", "#fde725"],
    ends: (low, high) => [`total bar length ${rounded(low)}°`, `${rounded(high)}°`],
  },
};
const DOTS = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true }) ? "scattergl" : "scatter";
const meanSize = (2 * WORDS.length) / NODES.length;
const byImportance = NODES.map((_, node) => node).sort(
  (a, b) => DATA.values.frequency[a] / NODES[a].length - DATA.values.frequency[b] / NODES[b].length,
);
const state = { marked: new Map(), lines: [], zoom: 1 };
const places = () => DATA.layouts[byId("layout").value];

function colouring() {
  const values = DATA.values[byId("colour").value];
  const { stops, ends } = SCALES[byId("colour").value];
  if (!stops) {
    byId("legend").replaceChildren("The largest components have colours; the others are grey.");
    return { color: values.map((component) => DATA.colours[component] ?? "#6b7685") };
  }
  const sorted = [...values].sort((a, b) => a - b);
  const [cmin, cmax] = [0.01, 0.99].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  const [low, high] = ends(cmin, cmax);
  byId("legend").replaceChildren(low, html("i", { style: `background:linear-gradient(90deg,${stops})` }), high);
  return { color: values, cmin, cmax, colorscale: stops.map((stop, n) => [n / (stops.length - 1), stop]) };
}

function dotSizes() {
  const typical = Math.min(16, (360 / Math.sqrt(NODES.length)) * Math.sqrt(state.zoom));
  return NODES.map((rows) => Math.max(2.5, typical * (rows.length / meanSize) ** 0.4));
}

function lineTrace(pairs, color, width) {
  const [x, y] = places().map((axis) => pairs.flatMap(([a, b]) => [axis[a], axis[b], null]));
  return { x, y, type: DOTS, mode: "lines", line: { color, width }, hoverinfo: "skip" };
}

let dots = null;
let allEdges = null;
function draw(view = null) {
  const [x, y] = places();
  dots ??= { x, y, type: DOTS, mode: "markers", hoverinfo: "none", marker: { size: dotSizes(), line: { width: 0 }, opacity: 0.88, ...colouring() } };
  const pairs = () => LINKS.flatMap((others, a) => others.filter(([b]) => a < b).map(([b]) => [a, b]));
  allEdges ??= lineTrace(byId("edges").checked ? pairs() : [], `rgba(154,167,182,${Math.min(0.5, 30 / Math.sqrt(EDGES.length))})`, 0.5);
  const marked = [...state.marked.keys()];
  const rings = {
    x: marked.map((node) => x[node]), y: marked.map((node) => y[node]), type: "scatter", mode: "markers", hoverinfo: "skip",
    marker: { symbol: "circle-open", size: 20, color: ACCENT, line: { width: 2.5 } },
  };
  const [xRange, yRange] = view ?? [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const layout = {
    margin: { l: 0, r: 0, t: 0, b: 0 }, paper_bgcolor: "#11151c", plot_bgcolor: "#11151c", showlegend: false,
    hovermode: "closest", hoverdistance: 12, dragmode: byId("drag").value,
    xaxis: { visible: false, range: xRange }, yaxis: { visible: false, range: yRange, scaleanchor: "x" },
  };
  const links = lineTrace(state.lines, state.lines.length > 15 ? "rgba(127,212,255,0.3)" : ACCENT, 1.3);
  const config = { scrollZoom: true, responsive: true, displayModeBar: false, doubleClick: false, showTips: false };
  return Plotly.react(plot, [allEdges, links, dots, rings], layout, config).then(afterMove);
}

// The ranges that hold these nodes, and at least `share` of the map's width.
function viewOf(nodes, share = 0) {
  return places().map((axis) => {
    const span = (list) => list.reduce(([low, high], node) => [Math.min(low, axis[node]), Math.max(high, axis[node])], [Infinity, -Infinity]);
    const [[low, high], [least, most]] = [span(nodes), span(byImportance)];
    const half = (share ? 0.68 : 0.57) * Math.max(high - low, share * (most - least)) || 1;
    return [(low + high) / 2 - half, (low + high) / 2 + half];
  });
}

// Labels take the free room in order of importance, so zooming in reveals more of them.
function drawLabels(moving = {}) {
  const [x, y] = places();
  const [[x0, x1], [y0, y1]] = ["xaxis", "yaxis"].map((axis) => [0, 1].map((end) => moving[`${axis}.range[${end}]`] ?? plot.layout[axis].range[end]));
  const { clientWidth: width, clientHeight: height } = plot;
  const gap = Math.max(2, Math.min(30, Math.sqrt(NODES.length) / 4.5) / state.zoom);
  const boxes = [];
  const labels = [];
  for (const node of [...state.marked.keys(), ...byImportance]) {
    const [left, top] = [((x[node] - x0) / (x1 - x0)) * width, ((y1 - y[node]) / (y1 - y0)) * height];
    if (left < 20 || left > width - 20 || top < 70 || top > height) continue;
    const word = WORDS[state.marked.get(node) ?? NODES[node][0]].slice(0, 24);
    const reach = 3.8 * word.length + 4 + gap;
    if (boxes.some(([a, b, r]) => Math.abs(a - left) < r + reach && Math.abs(b - top) < 18 + gap)) continue;
    boxes.push([left, top, reach]);
    labels.push(html("span", { class: state.marked.has(node) ? "marked" : "", style: `left:${left}px;top:${top}px` }, word));
    if (labels.length === 300) break;
  }
  byId("labels").replaceChildren(...labels);
}

function afterMove() {
  const [[left, right], [bottom, top]] = viewOf(byImportance);
  const extent = (axis) => plot.layout[axis].range[1] - plot.layout[axis].range[0];
  const zoom = 2 ** Math.max(0, Math.round(Math.log2(Math.max((right - left) / extent("xaxis"), (top - bottom) / extent("yaxis")))));
  const resized = zoom !== state.zoom;
  state.zoom = zoom;
  drawLabels();
  if (resized) Plotly.restyle(plot, { "marker.size": [dotSizes()] }, [2]);
}

function chips(rows, attributes = {}) {
  const buttons = rows.map((row) => Object.assign(html("button", {}, WORDS[row]), { onclick: () => showWord(row) }));
  return html("div", { class: "words", ...attributes }, ...buttons);
}

function present(parts, marked = [], lines = [], view = null) {
  byId("panel").replaceChildren(...parts);
  Object.assign(state, { marked: new Map(marked), lines });
  return draw(view);
}

const note = (text) => html("p", { class: "quiet" }, text);
const nodeParts = (node) => [html("h3", {}, `Node ${node}: ${NODES[node].length} words`), chips(NODES[node])];

function showNode(node) {
  const neighbours = LINKS[node].map(([other]) => other);
  const parts = [html("h2", {}, WORDS[NODES[node][0]]), ...nodeParts(node), html("h3", {}, "Joined to the nodes of"), chips([...new Set(neighbours.map((other) => NODES[other][0]))])];
  present(parts, [[node, NODES[node][0]]], neighbours.map((other) => [node, other]));
}

function showWord(row) {
  const parts = [html("h2", {}, WORDS[row])];
  if (DATA.details) {
    const { bars, horizon, senses } = detailsOf(row);
    const picture = svg("svg", { id: "barcode", role: "img", "aria-label": "the local barcode" });
    drawBarcode(picture, bars, Math.min(horizon - 1, ...bars.map((bar) => bar[1])), horizon, 340, 22);
    parts.push(
      html("h3", {}, "Sense candidates"),
      ...senses.map((rows, n) => chips(rows, { class: "words sense", style: `border-color:${colour(n)}` })),
      html("h3", {}, `Local barcode, over ${DATA.details.neighbours} neighbours`),
      picture,
    );
  }
  const homes = HOMES[row];
  present([...parts, ...homes.flatMap(nodeParts)], homes.map((node) => [node, row]), [homes], viewOf(homes, Math.min(1, 12 / Math.sqrt(NODES.length))));
}

function showPath() {
  const ends = [byId("from").value, byId("to").value];
  const [from, to] = ends.map(rowOf);
  if (from < 0 || to < 0) return present([note(`“${ends[from < 0 ? 0 : 1]}” is not on the map.`)]);
  const path = pathBetween(from, to);
  if (!path.length) return present([note("These words lie in different components, so no path joins them.")]);
  const steps = path.slice(1).map((node, n) => [path[n], node]);
  const shared = steps.map(([a, b]) => Math.min(...NODES[a].filter((row) => HOMES[row].includes(b))));
  const parts = [html("h2", {}, `${WORDS[from]} → ${WORDS[to]}`), chips([...new Set([from, ...shared, to])], { id: "chain" })];
  const marked = path.map((node, n) => [node, n === 0 ? from : n === path.length - 1 ? to : NODES[node][0]]);
  const stops = path.flatMap((node, n) => [html("h3", {}, `Stop ${n + 1}: node ${node}`), chips(NODES[node].slice(0, 10))]);
  present([...parts, ...stops], marked, steps, viewOf(path, 0.3));
}

function showSelection(nodes) {
  const rows = [...new Set(nodes.flatMap((node) => NODES[node]))].sort((a, b) => a - b);
  const more = rows.length > 400 ? [note("The first 400 are shown.")] : [];
  byId("panel").replaceChildren(html("h2", {}, `${nodes.length} nodes, ${rows.length} words`), ...more, chips(rows.slice(0, 400)));
}

function showTip({ points: [{ pointIndex: node }], event }) {
  const [rows, tip] = [NODES[node], byId("tip")];
  const rest = rows.slice(1, 40).map((row) => `, ${WORDS[row]}`).join("") + (rows.length > 40 ? `, … (${rows.length} words)` : "");
  tip.replaceChildren(html("b", {}, WORDS[rows[0]]), rest);
  tip.hidden = false;
  tip.style.left = `${Math.min(event.clientX + 14, plot.clientWidth - tip.offsetWidth - 6)}px`;
  tip.style.top = `${event.clientY + tip.offsetHeight + 20 > plot.clientHeight ? event.clientY - tip.offsetHeight - 14 : event.clientY + 14}px`;
}

byId("headline").textContent = DATA.headline;
byId("colour").append(...Object.keys(DATA.values).map((value) => html("option", { value }, SCALES[value].name)));
byId("layout").onchange = () => ((dots = allEdges = null), draw(viewOf(byImportance)));
byId("colour").onchange = () => ((dots = null), draw());
byId("edges").onchange = () => ((allEdges = null), draw());
byId("drag").onchange = () => ((dots = null), draw());
byId("reset").onclick = () => draw(viewOf(byImportance));
byId("find").onclick = showPath;
byId("from").onkeydown = byId("to").onkeydown = ({ key }) => key === "Enter" && showPath();
byId("search").oninput = ({ target: { value } }) => {
  const rows = rowsLike(value, 8);
  byId("matches").replaceChildren(rows.length || !value.trim() ? chips(rows) : note("No word begins so."));
};
byId("search").onkeydown = ({ key, target }) => key === "Enter" && rowsLike(target.value, 1).forEach(showWord);
draw(viewOf(byImportance)).then(() => {
  plot.on("plotly_hover", showTip);
  plot.on("plotly_unhover", () => (byId("tip").hidden = true));
  plot.on("plotly_click", ({ points }) => showNode(points[0].pointIndex));
  plot.on("plotly_selected", (box) => box?.range && showSelection(box.points.filter((p) => p.curveNumber === 2).map((p) => p.pointIndex)));
  plot.on("plotly_relayouting", drawLabels);
  plot.on("plotly_relayout", afterMove);
  document.body.dataset.ready = "true";
});
