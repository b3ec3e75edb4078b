// A point cloud, once for each clustering, turning together.

import { barcode } from "lh/barcode.js";
import { GREY, byKind, byValue, kindColour } from "lh/colours.js";
import { figure, fill, h, menu } from "lh/dom.js";
import { pointPanel } from "lh/panel.js";
import { scatter } from "lh/scatter.js";
import { table } from "lh/table.js";

const DIMENSIONS = ["undetermined", "0: point", "1: curve", "2: surface", "3: solid", "4 or more"];

function byCluster({ labels, named, sizes, shapes, singular }, other) {
  const places = new Map(Array.from(named, (label, place) => [label, place]));
  const codes = Uint8Array.from(labels, (label) => places.get(label) ?? named.length);
  const kind = (place) => (shapes ? `${singular[place] ? "singular " : ""}${shapes[place]}` : "cluster");
  const names = Array.from(named, (label, place) => `${kind(place)} ${label} (${figure(sizes[place])})`);
  let regular = 0;
  // A cluster that is most of one of the other method's takes its colour.
  const taken = new Set(), twin = (place) => {
    const votes = new Map();
    codes.forEach((code, row) => code === place && votes.set(other.codes[row], (votes.get(other.codes[row]) ?? 0) + 1));
    const [code, count] = [...votes].sort((a, b) => b[1] - a[1])[0], colour = other.palette[code];
    return 2 * count > sizes[place] && !["ink", GREY].includes(colour) && !taken.has(colour) && taken.add(colour) && colour;
  };
  const shared = names.map((_, place) => (singular?.[place] ? "ink" : other && twin(place)));
  const fresh = () => (taken.has(kindColour(regular++)) ? fresh() : kindColour(regular - 1));
  const palette = shared.map((colour) => colour || fresh());
  return byKind(codes, codes.includes(named.length) ? [...names, "smaller ones"] : names, [...palette, GREY]);
}

// Only the kinds that occur are named.
function byCode(values, names, palette) {
  const present = [...new Set(values)].sort((a, b) => a - b);
  const chosen = (list) => present.map((code) => list[code]);
  return byKind(Uint8Array.from(values, (value) => present.indexOf(value)), chosen(names), chosen(palette));
}

const COLOURINGS = {
  stratum: byCluster,
  kind: (method) => byCode(method.kinds, method.kindNames, [kindColour(1), kindColour(0), "ink", GREY]),
  dimension: (method) => byCode(
    Array.from(method.dimensions, (dimension) => Math.min(dimension, 4) + 1), DIMENSIONS, [GREY, "ink", ...[1, 0, 2, 3].map(kindColour)]),
  singularity: (method) => byValue(method.singularity, "singularity"),
};

// Each method's answer for one point, by heading.
function answers(method) {
  if (!method.kinds) return { cluster: (row) => method.labels[row] };
  return {
    stratum: (row) => method.labels[row], kind: (row) => method.kindNames[method.kinds[row]],
    dimension: (row) => method.dimensions[row], singularity: (row) => method.singularity[row], radius: (row) => method.radii[row],
  };
}

export default function (root, data, app) {
  const { methods, positions, dimensions, bars } = data, shells = Boolean(methods[0].kinds);
  const facts = (method, row) => Object.entries(answers(method)).map(([name, read]) => `${name} ${figure(read(row), 3)}`).join(", ");
  const options = shells ? Object.fromEntries(Object.keys(COLOURINGS).map((name) => [name, name])) : { stratum: "cluster" };
  const colour = menu("Colour", options, (value) => app.go({ shade: value }));
  const plots = methods.map((method) => scatter(app, {
    name: `${method.title} cloud`, key: "turn", dimensions, onpick: (row) => app.select(row),
    tooltip: (row) => `${app.names[row]}: ${facts(method, row)}`,
  }));
  const made = methods.map(() => ({})), summary = h("div", { "aria-live": "polite" }), panel = pointPanel(app);
  const code = barcode(), [low, high] = bars?.window ?? [];
  const inWindow = h("div", { hidden: true }, h("h3", null, "Its barcode in the window"), code.element);
  const prefixed = methods.flatMap((method) => Object.entries(answers(method)).map(
    ([name, read]) => [methods.length > 1 ? `${method.title} ${name}` : name, read]));
  const columns = { [app.noun]: (row) => app.names[row], ...Object.fromEntries(prefixed) };
  const members = table({ name: "cloud", columns, noun: app.noun, page: 10, onpick: (row) => app.select(row) }), heading = h("h2");
  root.append(
    h("div", { class: "tools" }, colour.element,
      data.projected && h("span", { class: "note" }, `The first 3 principal axes of ${data.projected} coordinates.`)),
    h("div", { class: "beside cloud" },
      h("div", { class: "pair" }, methods.map((method, at) => h("div", null, h("h3", null, `${method.title}: ${method.outcome}`), plots[at].element))),
      h("aside", null, summary, inWindow, panel.element)),
    heading, members.element,
  );
  let shownRow, marked;

  // The points about a radius away, where the picture keeps distances.
  function shellOf(row) {
    const radius = methods.at(-1).radii[row], found = [];
    for (let other = 0; other < app.names.length; other++) {
      let square = 0;
      for (let axis = 0; axis < dimensions; axis++) square += (positions[other * dimensions + axis] - positions[row * dimensions + axis]) ** 2;
      if (Math.abs(Math.sqrt(square) / radius - 1) < 0.15) found.push(other);
    }
    return found;
  }

  function barsOf(row) {
    const [first, last] = bars.starts.subarray(row, row + 2), ending = (death) => (death >= Math.fround(high) ? Infinity : death);
    return Array.from(bars.degrees.subarray(first, last), (degree, at) => [degree, bars.ends[2 * (first + at)], ending(bars.ends[2 * (first + at) + 1]), "", ""]);
  }

  function showRow(row) {
    const last = methods.at(-1), all = Array.from(last.labels.keys());
    members.show(row < 0 ? all : all.filter((other) => last.labels[other] === last.labels[row]));
    heading.textContent = row < 0 ? `All ${app.noun}s` : `${last.title} ${shells ? "stratum" : "cluster"} ${last.labels[row]}`;
    marked = row < 0 ? [] : [row, ...(shells && !data.projected ? shellOf(row) : [])];
    const ringed = marked.length > 1 && h("p", { class: "note" }, "The point and its shell are ringed in the cloud.");
    const pictured = app.served || app.data.points?.[row];
    fill(summary, row >= 0 && [methods.map((method) => h("p", null, h("b", null, `${method.title}: `), facts(method, row))), ringed]);
    inWindow.hidden = row < 0 || !bars || Boolean(pictured);
    if (!inWindow.hidden) code.show({ name: app.names[row], bars: barsOf(row), degrees: bars.width, low, high, unit: "" });
  }

  function update(state) {
    const shade = colour.show(state.shade);
    if (app.row !== shownRow) showRow((shownRow = app.row));
    plots.forEach((plot, at) => plot.set({ positions, colouring: (made[at][shade] ??= COLOURINGS[shade](methods[at], made[at - 1]?.[shade])), selected: marked }));
    panel.update(state);
  }
  return { update };
}
