// One point's link, numbers and clusters, beside a table of all points.

import { counted, figure, fill, h } from "lh/dom.js";
import { METHODS, cloudOf, clusterCard, coordinateColumns, membersOf } from "lh/members.js";
import { pointPanel } from "lh/panel.js";
import { table, wordList } from "lh/table.js";
import { meanings } from "lh/terms.js";

export default function (root, { columns, labels, epsilon, window: [low, high], unit }, app) {
  const members = { persistent: membersOf(labels.persistent), fixed: membersOf(labels.fixed) };
  const readers = Object.entries(columns).map(([heading, values]) => [heading, (row) => values[row]]);
  const list = table({
    name: `${app.noun}s`, noun: app.noun, rows: app.names.keys(), page: 15, onpick: (row) => app.select(row),
    exported: async () => Object.fromEntries(coordinateColumns(await cloudOf(app), [app.noun, ...Object.keys(columns)])),
    columns: { [app.noun]: app.nameOf, ...Object.fromEntries(readers) },
  });
  const panel = pointPanel(app), facts = h("div", { class: "pair facts" }), pictured = app.data.pictured ?? [];
  const answer = h("div", null, panel.element, facts);
  root.append(h("div", { class: "beside wide" }, answer, h("div", null,
    pictured.length > 0 && [h("h2", null, `${counted(pictured.length, app.noun)} with a picture in this file`), wordList(app, pictured, 20)],
    h("h2", null, `All ${app.noun}s`), list.element)));
  let shown;

  function show(row) {
    if (row < 0) return fill(facts);
    const scales = `Betti numbers are at ε = ${figure(epsilon)}${unit}. The persistent window is ${figure(low)}${unit} to ${figure(high)}${unit}; “bars” and “length” count and sum the bars of each degree up to its end.`;
    const numbers = readers.filter(([heading]) => !heading.includes("cluster")).map(([heading, read]) => h("div", null, h("dt", null, heading), h("dd", null, figure(read(row)))));
    fill(facts,
      h("div", null, h("h3", null, "Its numbers"), h("dl", null, numbers), h("p", { class: "note" }, scales), meanings(Object.keys(columns))),
      Object.keys(METHODS).map((method) => clusterCard(app, method, labels[method][row], members[method][labels[method][row]], 30)));
  }

  function update(state) {
    panel.update(state);
    if (shown === app.row) return;
    if (shown !== undefined && answer.getBoundingClientRect().top < 0) answer.scrollIntoView();
    show((shown = app.row));
  }
  return { update };
}
