// The clusters of either method, and the members of the chosen point's.

import { button, fill, h, menu, shortened } from "lh/dom.js";
import { METHODS, clusterCard, membersOf } from "lh/members.js";
import { toPoints } from "lh/panel.js";
import { table } from "lh/table.js";

export default function (root, { labels }, app) {
  let method, members, row;
  const some = (label) => members[label].slice(0, 8).map((member) => shortened(app.names[member], 40)).join(", ");
  const list = table({
    name: "clusters", noun: "cluster", onpick: (label) => app.select(members[label][0]),
    columns: { "first members": some, size: (label) => members[label].length, cluster: (label) => label },
  });
  const choice = menu("Method", METHODS, (value) => app.go({ method: value })), aside = h("aside", { "aria-live": "polite" });
  root.append(h("div", { class: "tools" }, choice.element), h("div", { class: "beside clusters" }, list.element, aside));

  function update(state) {
    const wanted = choice.show(state.method);
    if (wanted === method && row === app.row) return;
    if (wanted !== method) {
      members = membersOf(labels[wanted]);
      list.show(Object.keys(members).map(Number).sort((a, b) => members[b].length - members[a].length));
    }
    [method, row] = [wanted, app.row];
    if (row < 0) return fill(aside, h("p", { class: "note" }, `Pick a cluster, or find a ${app.noun}, to see the members.`));
    const label = labels[method][row], open = button("Show its link", () => app.go(toPoints(app)()));
    fill(aside, h("div", { class: "tools" }, h("h2", null, h("bdi", null, app.names[row])), open), clusterCard(app, method, label, members[label], 100));
    aside.firstChild.scrollIntoView({ block: "nearest" });
  }
  return { update };
}
