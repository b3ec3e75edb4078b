// An experiment: what was done, its charts and its tables. Tables made for reading export their `figures` instead.

import { chart } from "lh/chart.js";
import { button, fill, h } from "lh/dom.js";
import { toPoints } from "lh/panel.js";
import { saveTable } from "lh/save.js";
import { frameTable } from "lh/table.js";

export default function (root, { notes, charts, tables, figures }, app) {
  fill(root,
    notes.map((note) => h("p", null, note)),
    h("div", { class: "charts" }, charts.map(chart)),
    h("div", { class: "tables" }, tables.map(([title, frame]) => h("div", null, h("h2", null, title), frameTable(title, frame, figures && { exported: false })))),
    figures && button("Export CSV", () => saveTable("stability", figures.headings, figures.cells), { title: "All these figures, as numbers" }));
  return { update() {}, found: toPoints(app) };
}
