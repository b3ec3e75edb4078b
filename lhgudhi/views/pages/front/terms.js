// What the figures mean, by the heading under which they stand.

import { h } from "lh/dom.js";

const TERMS = {
  score: "how clearly the neighbours fall into two sides, in standard deviations from what is usual at that density",
  horizon: "the distance to the last neighbour that was looked at; it is small where words are crowded",
  change: "from 0 to 1, the weight of the side that was lost or gained; about 0.5 is usual between independent models",
  overlap: "the share of its neighbours that a word has in both embeddings",
  confidence: "from 0 to 1, how sure the method is of the label",
  "fixed singularity": "the share of the links nearby that have a second class at ε, from 0 to 1",
  "persistent singularity": "the length of the second longest bar, averaged over the points nearby; it is a scale, so the two differ",
  radius: "how far the link reaches, in the data’s unit",
  ari: "the adjusted Rand index of two labellings; 1 is equality and 0 is chance",
  "barcode shift": "the largest bottleneck distance between a point’s barcodes before and after the noise",
  "mean barcode shift": "the mean, over the points, of the bottleneck distance between the barcodes before and after the noise",
  "betti changed": "the share of points whose Betti numbers changed",
  "height shift": "how far the scales moved at which clusters merge",
  "height bound": "2t, which the shift of heights cannot exceed",
  t: "the largest change of any distance, which the shift of a barcode cannot exceed",
};

export function meanings(headings) {
  const known = [...new Set(headings.map((text) => String(text).toLowerCase().replaceAll("_", " ")))].filter((term) => Object.hasOwn(TERMS, term));
  return known.length > 0 && h("dl", { class: "terms note" }, known.map((term) => h("div", null, h("dt", null, term), h("dd", null, TERMS[term]))));
}
