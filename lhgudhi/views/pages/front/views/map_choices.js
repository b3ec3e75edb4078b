// What can be chosen on the map: a word, a node, a box or a path.
// Each gives the `parts` of the side panel, the `selected` nodes, the `marked` edges, and `labels` or `pinned` ones
// in place of the usual.

import { barcode } from "lh/barcode.js";
import { button, counted, h } from "lh/dom.js";
import { storedSides } from "lh/lists.js";
import { saveTable } from "lh/save.js";
import { wordList } from "lh/table.js";

const note = (text) => h("p", { class: "note" }, text);

export function choices(app, graph, details, openNode) {
  const { members, homes } = graph, name = (row) => h("bdi", null, app.names[row]);
  const picture = barcode();
  const list = (rows, label, most) => h("div", { role: "group", "aria-label": label }, wordList(app, rows, most));
  const nodeButton = (node, text) => button(text, () => openNode(node), { class: "word" });
  const nodeParts = (node, most) => [
    h("h3", null, nodeButton(node, `Node ${node}`), `: ${counted(members[node].length, app.noun)}`),
    list(members[node], `Node ${node}`, most),
  ];

  function exporter(file, rows) {
    const lines = () => Array.from(rows, (row) => [app.nameOf(row), ...(homes[row] ?? [])]);
    return button("Export CSV", () => saveTable(file, [app.noun, "first_node", "second_node"], lines()));
  }

  function barsOf(row) {
    const { starts, degrees, births, lengths, horizons, steps } = details, bars = [], high = horizons[row] / steps;
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      bars.push([degrees[at], births[at] / steps, lengths[at] < 0 ? Infinity : (births[at] + lengths[at]) / steps]);
    }
    const low = Math.min(high - 1, ...bars.map(([, birth]) => birth));
    picture.show({ name: app.names[row], bars, degrees: 3, low, high, unit: "°" });
    return h("div", { class: "stored" }, picture.element);
  }

  function stored(row) {
    return [
      details.sides && storedSides(app, details, row),
      details.neighbours && [
        h("h3", null, `Local barcode, over ${counted(details.neighbours, "neighbour")}`),
        note("A bar spans the angles at which a group of neighbours stays apart, or a loop of them stays open."),
        barsOf(row),
      ],
    ];
  }

  // A served page's `panel` has the heading, and all that is computed for the word.
  function word(row, panel) {
    const own = panel ?? [h("h2", null, name(row)), details && stored(row)], nodes = homes[row];
    if (!nodes) return { parts: [own, note(`The map holds only the first ${counted(homes.length, app.noun)}.`)] };
    const parts = [own, nodes.map((node) => nodeParts(node))];
    return { parts, selected: nodes, marked: nodes, labels: new Map(nodes.map((node) => [node, row])) };
  }

  function node(number) {
    const rows = members[number], others = graph.neighbours(number);
    const parts = [
      h("h2", null, `Node ${number}: `, name(rows[0])),
      note(`${counted(rows.length, app.noun)}, the most central first.`),
      list(rows, `Node ${number}`, 200),
      exporter(`node-${number}`, rows),
      h("h3", null, `Shares ${app.noun}s with ${counted(others.length, "node")}`),
      h("p", { class: "words" }, others.map((other) => nodeButton(other, name(members[other][0])))),
    ];
    return { parts, selected: [number], marked: others.flatMap((other) => [number, other]) };
  }

  function box(nodes) {
    const rows = graph.rowsIn(nodes), title = `${counted(nodes.length, "node")}, ${counted(rows.length, app.noun)}`;
    return { parts: [h("h2", null, title), rows.length > 0 && exporter("map-box", rows), list(rows, "In the box", 200)], selected: nodes };
  }

  function path(from, to) {
    const title = h("h2", null, name(from), " → ", name(to)), nodes = graph.path(from, to);
    if (!nodes.length) return { parts: [title, note("They lie in different components, so no path joins them.")] };
    const steps = nodes.slice(1).map((next, at) => [nodes[at], next]);
    // The ends label their nodes, and each shared word the step that it makes.
    const stops = new Map([[from, [nodes[0]]], ...steps.map((step) => [graph.firstShared(...step), step]), [to, [nodes.at(-1)]]]).set(from, [nodes[0]]);
    const chain = [...stops.keys()], pinned = Array.from(stops, ([row, marks]) => ({ marks, text: app.names[row] }));
    const parts = [
      title, note("Each step passes through a word that two nodes share."),
      list(chain, "Path", Infinity), exporter(`path from ${app.names[from].slice(0, 30)} to ${app.names[to].slice(0, 30)}`, chain), nodes.map((stop) => nodeParts(stop, 10)),
    ];
    return { parts, selected: nodes, marked: steps.flat(), pinned };
  }

  const message = (text) => ({ parts: note(text) });
  return { word, node, box, path, message };
}
