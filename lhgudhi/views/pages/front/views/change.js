// Words by how much of a side they lose or gain between two embeddings.

import { h } from "lh/dom.js";
import { listAt, ranking } from "lh/ranking.js";
import { wordList } from "lh/table.js";

const TITLES = { lost: "Lost: beside it only in the first", gained: "Gained: only in the second", kept: "Kept in both" };

export default function (root, data, app) {
  const text = (side) => (row) => Array.from(listAt(side, row).subarray(0, 4), (other) => app.names[other]).join(", ");
  const list = (rows) => (rows.length ? wordList(app, rows) : h("p", { class: "note" }, "None."));
  return ranking(root, app, {
    name: "change", x: "overlap", y: "change", figures: { change: data.change, overlap: data.overlap },
    texts: { lost: text(data.sides.lost), gained: text(data.sides.gained) },
    describe: (row) => Object.entries(TITLES).map(([role, title]) => [h("h3", null, title), list(listAt(data.sides[role], row))]),
  });
}
