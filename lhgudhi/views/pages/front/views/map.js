// The map of a vocabulary. The address holds its layout, colouring, camera and one choice.

import { button, fill, h, joined, menu } from "lh/dom.js";
import { beside } from "lh/layout.js";
import { pointPanel } from "lh/panel.js";
import { scatter } from "lh/scatter.js";
import { searchBox } from "lh/search.js";
import { choices } from "lh/views/map_choices.js";
import { colourNames, colouringOf } from "lh/views/map_colours.js";
import { mapGraph } from "lh/views/map_graph.js";

const CAMERA = "map-camera", BOX = "map-box", IN_TOOLTIP = 30;
const NOTHING = { point: null, row: null, node: null, from: null, to: null, [BOX]: null };
const HELP = "Pick a dot to read its words, find a word, or give both ends of a path. Zoom in for more labels.";

export default function (root, data, app) {
  const graph = mapGraph(data), { members, homes } = graph, names = app.names.slice(0, homes.length);
  const sizes = Float32Array.from(members, (rows) => Math.min(2.2, Math.max(0.7, ((rows.length * members.length) / (2 * homes.length)) ** 0.4)));
  // Large clusters of common words get their labels first.
  const obscurity = members.map((rows, node) => data.values.frequency[node] / rows.length);
  const order = [...members.keys()].sort((a, b) => obscurity[a] - obscurity[b]);
  const panel = app.served ? pointPanel(app) : null;
  const colourings = {};
  let shown, described;

  const plot = scatter(app, {
    name: "map", key: CAMERA, tooltip: (node) => joined(Array.from(members[node], (row) => names[row]), IN_TOOLTIP),
    caption: () => `A map of ${app.data.headline}. Each dot is a cluster of words. ${described ? `Marked: ${described}` : ""}`,
    onpick: (node) => app.go({ ...NOTHING, node: node < 0 ? null : node }),
    onbox: (box) => app.go({ ...NOTHING, [BOX]: box.join("_") }),
  });
  const closest = Math.max(1, Math.sqrt(members.length) / 10);
  const framing = (nodes) => (nodes?.length ? { [CAMERA]: plot.framing(nodes, closest) } : {});
  const choose = choices(app, graph, data.details, (node) => app.go({ ...NOTHING, node, ...framing([node]) }));

  function setEnd(key, row) {
    const ends = { from: app.state.from, to: app.state.to, [key]: names[row] };
    const [from, to] = [names.indexOf(ends.from), names.indexOf(ends.to)];
    app.go({ ...NOTHING, ...ends, ...framing(from >= 0 && to >= 0 ? graph.path(from, to) : null) });
  }

  const from = searchBox("From", names, (row) => setEnd("from", row), true), to = searchBox("To", names, (row) => setEnd("to", row), true);
  // A box and a camera are places, which mean nothing in the other layout.
  const layout = menu("Layout", { tsne: "by meaning", graph: "by shared words" }, (value) => app.go({ layout: value, [CAMERA]: null, [BOX]: null }));
  const colour = menu("Colour", colourNames(data.values), (value) => app.go({ colour: value }));
  const edges = button("Edges", () => app.go({ edges: app.state.edges ? null : "on" }), { title: "Join the dots that share words" });
  const answer = h("div"), halves = beside(plot.element, answer, () => app.go(NOTHING));
  plot.element.prepend(h("div", { class: "tools route" }, layout.element, colour.element, edges,
    h("div", { class: "ends" }, from.element, "→", to.element)));
  root.classList.add("map");
  root.append(halves.element);

  function chosen(state) {
    if (app.row >= 0) return choose.word(app.row, panel?.element);
    if (/^\d+$/.test(state.node) && members[Number(state.node)]) return choose.node(Number(state.node));
    if (state[BOX]) return choose.box(plot.within(state[BOX]));
    const absent = [state.from, state.to].find((end) => end !== undefined && !names.includes(end));
    if (absent) return choose.message(`“${absent}” is not on the map.`);
    return state.from && state.to ? choose.path(names.indexOf(state.from), names.indexOf(state.to)) : choose.message(HELP);
  }

  function update(state) {
    const shade = colour.show(state.colour);
    colourings[shade] ??= colouringOf(shade, data.values);
    edges.ariaPressed = String(Boolean(state.edges));
    plot.set({ positions: data.layouts[layout.show(state.layout)], colouring: colourings[shade], edges: state.edges ? data.edges : null, sizes, order });
    panel?.update(state);
    const key = JSON.stringify(Object.keys(NOTHING).map((part) => state[part]));
    if (key === shown) return;
    from.show(names.indexOf(state.from));
    to.show(names.indexOf(state.to));
    const { parts, selected = [], marked = [], labels, pinned } = chosen(state);
    described = fill(answer, parts).querySelector("h2")?.textContent;
    halves.show(Boolean(described));
    const file = described ? `map - ${described.slice(0, 40)}` : "map";
    plot.set({ selected, marked, pinned, file, label: (node) => names[labels?.get(node) ?? members[node][0]] });
    shown = key;
  }

  const found = (row) => ({ ...NOTHING, ...app.keyOf(row), ...framing(homes[row]) });
  return { update, found };
}
