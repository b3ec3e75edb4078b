// Words by how clearly their neighbours fall into two sides.

import { h } from "lh/dom.js";
import { listAt, ranking } from "lh/ranking.js";
import { wordList } from "lh/table.js";

export default function (root, data, app) {
  const text = (side) => (row) => Array.from(listAt(side, row).subarray(0, 5), (other) => app.names[other]).join(", ");
  const titles = ["One side", "The other side"];
  return ranking(root, app, {
    name: "split", x: "horizon", y: "score",
    figures: { score: data.scores, horizon: data.horizons, dimension: data.dimensions },
    texts: { "one side": text(data.sides[0]), "the other": text(data.sides[1]) },
    describe: (row) => data.sides.map((side, at) => [h("h3", null, titles[at]), wordList(app, listAt(side, row))]),
  });
}
