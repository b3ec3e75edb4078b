// Words by how clearly their neighbours fall into two sides.

import { listCell, storedSides } from "lh/lists.js";
import { ranking } from "lh/ranking.js";

export default function (root, data, app) {
  return ranking(root, app, {
    name: "split", x: "horizon", y: "score", flat: "All neighbourhoods are equally split, so there is no ranking.",
    figures: { score: data.scores, horizon: data.horizons, dimension: data.dimensions },
    texts: { "one side": listCell(app, data.sides[0]), "the other": listCell(app, data.sides[1]) },
    describe: (row) => storedSides(app, data, row),
  });
}
