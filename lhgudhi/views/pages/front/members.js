// The members of clusters.

import { button, counted, h } from "lh/dom.js";
import { saveTable } from "lh/save.js";
import { wordList } from "lh/table.js";
import { ask } from "lh/waiting.js";

export const METHODS = { persistent: "Persistent", fixed: "Fixed-ε" };

// The columns of a cloud's coordinates, by headings that none of `taken` has.
export function coordinateColumns({ axes = [], coordinates }, taken) {
  return axes.map((name, axis) => [taken.includes(name) ? `coordinate ${name}` : name, (row) => coordinates[row * axes.length + axis]]);
}

// The data of the page's cloud, if it has one.
export async function cloudOf(app) {
  const view = app.data.views.find(({ id }) => id === "cloud");
  return view ? view.data ?? (view.asked ??= ask("view/cloud")) : {};
}

// For each cluster, its rows.
export function membersOf(labels) {
  const members = {};
  labels.forEach((label, row) => (members[label] ??= []).push(row));
  return members;
}

export function clusterCard(app, method, label, rows, most) {
  const title = label < 0 ? `${METHODS[method]}, undetermined` : `${METHODS[method]} cluster ${label}`;
  async function save() {
    const headings = [app.noun, `${method} cluster`], places = coordinateColumns(await cloudOf(app), headings);
    saveTable(title, [...headings, ...places.map(([name]) => name)], rows.map((row) => [app.nameOf(row), label, ...places.map(([, read]) => read(row))]));
  }
  return h("div", { class: "cluster" },
    h("h3", null, `${title}: ${counted(rows.length, app.noun)}`),
    wordList(app, rows, most),
    rows.length > 1 && button("Export members", save));
}
