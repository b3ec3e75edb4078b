// Lists of words for every word, from the `list_data` of packing.py, and what they say of one word.

import { counted, figure, h, joined, word } from "lh/dom.js";
import { wordList } from "lh/table.js";

export const listAt = ({ starts, rows }, at) => rows.subarray(starts[at], starts[at + 1]);

const leftOut = (list, at) => list.sizes[at] - listAt(list, at).length;

// A table's cell, which ends by saying what the page does not hold.
export const listCell = (app, list) => (at) => Object.assign(Array.from(listAt(list, at), (row) => app.names[row]), { more: leftOut(list, at) });

export function shownList(app, list, at, most) {
  const rows = listAt(list, at), cut = `The first ${rows.length} of ${figure(list.sizes[at])}.`;
  return rows.length ? [wordList(app, rows, most), leftOut(list, at) > 0 && h("p", { class: "note" }, cut)] : h("p", { class: "note" }, "None.");
}

// `sides` are lists of names, and `scores` those of all words, if they are known.
export function sentence(name, sides, scores, row) {
  const [first, second] = sides.map((side) => h("i", null, joined(side.slice(0, 3))));
  if (!sides[1]?.length) return h("p", { class: "sentence" }, word(name), " is nearest to ", first, ".");
  const share = scores && Math.floor((100 * scores.filter((score) => score < scores[row]).length) / scores.length);
  const verdict = !scores ? "Every word has two sides; only unrelated ones suggest two senses."
    : share >= 90 ? `That split is clearer than for ${share}% of the words, so it may have two senses.`
    : `That split is an ordinary one: ${100 - share}% of the words have one as clear.`;
  return h("p", { class: "sentence" }, word(name), " has ", first, " on one side, and ", second, " on the other. ", verdict);
}

export const sideParts = (lists, count) => [
  h("h3", null, `Its ${counted(count, "neighbour")}, in two sides`),
  lists.map((list, at) => h("div", { class: "side", role: "group", "aria-label": `Side ${at + 1}` }, list)),
];

// From the `sides_data` of findings.py.
export function storedSides(app, { sides, scores }, row) {
  return [
    sentence(app.names[row], sides.map((side) => listCell(app, side)(row)), scores, row),
    sideParts(sides.map((side) => shownList(app, side, row, 12)), sides[0].sizes[row] + sides[1].sizes[row]),
  ];
}
