// A point cloud with its strata. The address holds the method, the view of it, the strata shown, a box and a point.

import { button, counted, figure, fill, h, menu, word } from "lh/dom.js";
import { beside } from "lh/layout.js";
import { coordinateColumns } from "lh/members.js";
import { pointPanel } from "lh/panel.js";
import { FADED, HIDDEN, SHOWN } from "lh/raster.js";
import { scatter } from "lh/scatter.js";
import { table } from "lh/table.js";
import { overlay } from "lh/views/cloud_overlay.js";
import { explanation } from "lh/views/cloud_point.js";
import { ALL_SHOWN, COLOURINGS, named, statesOf, strataList } from "lh/views/cloud_strata.js";

const BOX = "cloud-box";
const optionsOf = (names) => Object.fromEntries(names.map((name) => [name, name]));

function columnsOf(app, data, method) {
  const answers = !method.kinds ? { cluster: (row) => method.labels[row] } : {
    stratum: (row) => method.labels[row], kind: (row) => method.kindNames[method.kinds[row]], dimension: (row) => method.dimensions[row],
    confidence: (row) => method.confidence[row], radius: (row) => method.radii[row],
  };
  const columns = { [app.noun]: app.nameOf, ...answers };
  const places = coordinateColumns(data, Object.keys(columns));
  return { columns: { ...columns, ...Object.fromEntries(places.slice(0, 3)) }, exported: Object.fromEntries(places.slice(3)) };
}

function methodView(app, data, method, choice) {
  const parts = named(method), count = method.labels.length, noun = method.kinds ? "stratum" : "cluster", colourings = {};
  const raised = Uint8Array.from(method.labels, (label) => parts.get(label).kind === "singular");
  const hasGraph = method.parts.some((part) => part.touches), hasCurves = hasGraph && method.parts.some((part) => part.dimension < 2);
  const colour = menu("Colour", method.kinds ? optionsOf(Object.keys(COLOURINGS)) : { stratum: "cluster" }, (shade) => app.go({ shade }));
  const seen = menu("View", optionsOf(Object.keys(method.views)), (axes) => app.go({ axes, [BOX]: null, turn: null }));
  const curves = button("Curves", () => app.go({ curves: app.state.curves ? null : "off" }), { title: "Draw the curves and their junctions" });
  const graph = button("Graph", () => app.go({ graph: app.state.graph ? null : "on" }), { title: "Join the strata that touch; press one to fade the others" });
  const all = button("Show all", () => app.go({ ...ALL_SHOWN, [BOX]: null }));
  const plot = scatter(app, {
    name: "cloud", key: "turn", dimensions: Math.max(2, Math.min(3, data.width)),
    onpick: (row) => app.select(row), onbox: (box) => app.go({ [BOX]: box.join("_") }),
    tooltip: (row) => [word(app.names[row]), `: ${parts.get(method.labels[row]).name}`],
    caption: () => `${app.data.headline}. ${method.title}, ${seen.show(app.state.axes)}. ${title.textContent}.${app.row < 0 ? "" : ` Marked: ${app.names[app.row]}.`}`,
  });
  const strata = strataList(app, method, parts), why = explanation(app, data), panel = pointPanel(app), title = h("h2"), heading = h("h2");
  const points = table({ name: "cloud", noun: app.noun, page: 10, onpick: (row) => app.select(row), ...columnsOf(app, data, method) });
  const further = h("details", { open: !method.kinds, ontoggle: () => update(app.state) }, h("summary", null, "Its own link at every scale"), panel.element);
  const inCluster = h("p"), answer = h("div", null, heading, method.kinds ? why.element : inCluster, further);
  const tools = h("div", { class: "tools" }, choice, colour.element, Object.keys(method.views).length > 1 && seen.element, hasCurves && curves, hasGraph && graph, all);
  const layout = beside(
    [tools, method.doubt && h("p", { role: "note" }, `Unsure: ${method.doubt}`), plot.element],
    [answer, h("h2", null, `${figure(parts.size - parts.has(-1))} ${!method.kinds ? "clusters" : parts.size - parts.has(-1) === 1 ? noun : "strata"}`), strata.element],
    () => app.select(-1), [title, points.element]);
  let shownRow, shownPoints, link, states;

  function showPoints(state) {
    const stateOf = statesOf(state), boxed = state[BOX] && new Set(plot.within(state[BOX]));
    states = Uint8Array.from(method.labels, (label, row) => Math.max(stateOf(label), boxed && !boxed.has(row) ? FADED : SHOWN));
    const rows = [...states.keys()].filter((row) => states[row] === SHOWN), shown = [...parts.values()].filter((part) => stateOf(part.label) === SHOWN);
    const which = shown.length === parts.size ? "" : shown.length === 1 ? ` of ${shown[0].name}` : ` of ${shown.length} ${method.kinds ? "strata" : "clusters"}`;
    const whose = which + (boxed ? " in the box" : ""), hidden = states.filter((own) => own === HIDDEN).length;
    title.textContent = whose ? `${counted(rows.length, app.noun)}${whose}, of ${figure(count)}${hidden ? ` (${figure(hidden)} hidden)` : ""}` : `All ${counted(count, app.noun)}`;
    all.hidden = !whose;
    points.show(rows, `${method.title} ${app.noun}s${whose}`);
    strata.update();
  }

  function showRow(row) {
    answer.hidden = row < 0;
    layout.show(row >= 0);
    if (row < 0) return;
    fill(heading, app.noun === "point" && "Point ", word(app.names[row]));
    further.hidden = method.kinds && !app.served && !app.data.points?.[row];
    if (method.kinds) link = why.show(method, parts, row);
    else inCluster.textContent = `It is in ${parts.get(method.labels[row]).name}, whose points have like links. These clusters are not strata.`;
  }

  function update(state) {
    const shade = colour.show(state.shade), axes = seen.show(state.axes), { row } = app;
    plot.set({ positions: method.views[axes], colouring: (colourings[shade] ??= COLOURINGS[shade](method, parts)), raised, states: states ?? new Uint8Array(count) });
    if (shownPoints !== (shownPoints = [BOX, "axes", ...Object.keys(ALL_SHOWN)].map((key) => state[key]).join())) showPoints(state);
    if (shownRow !== (shownRow = row)) showRow(row);
    [curves.ariaPressed, graph.ariaPressed] = [String(!state.curves), String(Boolean(state.graph))];
    const onpress = (label) => app.go({ ...ALL_SHOWN, focus: state.focus ? null : [label, ...parts.get(label).touches].join("_") });
    plot.set({ states, overlay: overlay({ parts, stateOf: statesOf(state), curves: !state.curves, graph: state.graph, row, link, isTorn: axes === "side by side", onpress }) });
    if (further.open && !further.hidden) panel.update(state);
  }
  return { element: layout.element, update };
}

export default function (root, data, app) {
  const titles = optionsOf(data.methods.map((method) => method.title)), views = {};
  root.classList.add("cloud");

  function build(title) {
    const choice = menu("Method", titles, (by) => app.go({ by, ...ALL_SHOWN, [BOX]: null }));
    const view = methodView(app, data, data.methods.find((method) => method.title === title), data.methods.length > 1 && choice.element);
    root.append(view.element);
    return { ...view, choice };
  }

  function update(state) {
    const title = Object.hasOwn(titles, state.by) ? state.by : data.methods[0].title, view = (views[title] ??= build(title));
    for (const other of Object.values(views)) other.element.hidden = other !== view;
    view.choice.show(title);
    view.update(state);
  }
  return { update };
}
