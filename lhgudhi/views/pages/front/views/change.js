// Words by how much of a side they lose or gain between two embeddings.

import { h, word } from "lh/dom.js";
import { listCell, shownList } from "lh/lists.js";
import { ranking } from "lh/ranking.js";

export default function (root, { change, overlap, sides }, app) {
  const [first, second] = app.data.source.length === 2 ? app.data.source : ["the first", "the second"];
  const titles = { lost: ["lost: beside it only in ", first], gained: ["gained: only in ", second], kept: ["kept in both"] };
  return ranking(root, app, {
    name: "change", x: "overlap", y: "change", figures: { change, overlap }, flat: "No word changed, so there is no ranking.",
    texts: { lost: listCell(app, sides.lost), gained: listCell(app, sides.gained) }, exported: { kept: listCell(app, sides.kept) },
    describe: (row) => Object.entries(titles).map(([role, [text, file]]) => [
      h("h3", null, `${sides[role].sizes[row]} ${text}`, file && word(file)), shownList(app, sides[role], row, 12),
    ]),
  });
}
