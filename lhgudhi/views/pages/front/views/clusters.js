// The clusters of either method, and the members of the chosen point's.

import { button, fill, h, menu, word } from "lh/dom.js";
import { beside } from "lh/layout.js";
import { METHODS, clusterCard, membersOf } from "lh/members.js";
import { toPoints } from "lh/panel.js";
import { table } from "lh/table.js";

export default function (root, { labels }, app) {
  let method, members, row;
  const some = (label) => members[label].map((member) => app.names[member]);
  const list = table({
    name: "clusters", noun: "cluster", onpick: (label) => app.select(members[label][0]),
    columns: { members: some, size: (label) => members[label].length, cluster: (label) => label },
  });
  const choice = menu("Method", METHODS, (value) => app.go({ method: value })), aside = h("div");
  const layout = beside(list.element, aside, () => app.select(-1));
  root.append(h("div", { class: "tools" }, choice.element), layout.element);

  function update(state) {
    const wanted = choice.show(state.method);
    if (wanted === method && row === app.row) return;
    if (wanted !== method) {
      members = membersOf(labels[wanted]);
      list.show(Object.keys(members).map(Number).sort((a, b) => members[b].length - members[a].length), `${wanted} clusters`);
    }
    [method, row] = [wanted, app.row];
    layout.show(row >= 0);
    if (row < 0) return fill(aside, h("p", { class: "note" }, `Pick a cluster, or find a ${app.noun}, to see the members.`));
    const label = labels[method][row], open = button("Show its link", () => app.go(toPoints(app)()));
    fill(aside, h("div", { class: "tools" }, h("h2", null, word(app.names[row])), open), clusterCard(app, method, label, members[label], 100));
  }
  return { update };
}
