// The members of clusters.

import { button, counted, h } from "lh/dom.js";
import { saveTable } from "lh/save.js";
import { wordList } from "lh/table.js";

export const METHODS = { persistent: "Persistent", fixed: "Fixed-ε" };

// For each cluster, its rows.
export function membersOf(labels) {
  const members = {};
  labels.forEach((label, row) => (members[label] ??= []).push(row));
  return members;
}

export function clusterCard(app, method, label, rows, most) {
  const title = label < 0 ? `${METHODS[method]}, undetermined` : `${METHODS[method]} cluster ${label}`;
  const save = () => saveTable(title, [app.noun, `${method} cluster`], rows.map((row) => [app.nameOf(row), label]));
  return h("div", { class: "cluster" },
    h("h3", null, `${title}: ${counted(rows.length, app.noun)}`),
    wordList(app, rows, most),
    rows.length > 1 && button("Export members", save));
}
