// The colourings of the map's nodes.

import { GREY, byKind, byValue, kindColour } from "lh/colours.js";
import { counted, figure, h } from "lh/dom.js";

const COLOURED = 6;

function byComponent(values) {
  const sizes = [];
  for (const component of values) sizes[component] = (sizes[component] ?? 0) + 1;
  const names = sizes.slice(0, COLOURED).map((size) => counted(size, "node")), palette = names.map((_, at) => kindColour(at));
  if (sizes.length > COLOURED) names.push(`${figure(sizes.length - COLOURED)} smaller`);
  return byKind(Uint8Array.from(values, (component) => Math.min(component, COLOURED)), names, [...palette, GREY]);
}

const COLOURINGS = {
  frequency: ["frequency", (values) => byValue(values, "Words", ["common", "rare"]),
    "Colour is the mean rank of a dot's words."],
  component: ["component", byComponent,
    "Dots of one colour are connected through shared words."],
  homology: ["local homology", (values) => byValue(values, "Bar length per word"),
    "In degrees. Long bars mean that a word's neighbours stay apart in groups, or leave holes."],
};

export const colourNames = (values) => Object.fromEntries(Object.keys(values).map((key) => [key, COLOURINGS[key][0]]));

export function colouringOf(key, values) {
  const [, make, meaning] = COLOURINGS[key], colouring = make(values[key]);
  colouring.legend.append(h("span", { class: "note" }, `${meaning} Larger dots hold more words.`));
  return colouring;
}
