// An experiment: what was done, its charts and its tables.

import { chart } from "lh/chart.js";
import { fill, h } from "lh/dom.js";
import { toPoints } from "lh/panel.js";
import { frameTable } from "lh/table.js";

export default function (root, { notes, charts, tables }, app) {
  fill(root,
    notes.map((note) => h("p", null, note)),
    h("div", { class: "charts" }, charts.map(chart)),
    h("div", { class: "tables" }, tables.map(([title, frame]) => h("div", null, h("h2", null, title), frameTable(title, frame)))));
  return { update() {}, found: toPoints(app) };
}
