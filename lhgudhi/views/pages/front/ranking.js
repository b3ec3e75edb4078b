// A ranking of words: a plot of two of their figures, a table, and what is known of the chosen one.

import { byValue } from "lh/colours.js";
import { button, counted, figure, fill, h, word } from "lh/dom.js";
import { beside } from "lh/layout.js";
import { scatter } from "lh/scatter.js";
import { table } from "lh/table.js";
import { meanings } from "lh/terms.js";

/* `figures` maps headings to a value for each word; `x` and `y` name two of them, and `y` ranks.
   `texts` and `exported` map further headings to functions of a row, and `describe(row)` gives elements for the chosen word.
   If all values of `y` are equal there is no ranking, and `flat` says why. */
export function ranking(root, app, { name, figures, x, y, texts, exported, describe, flat }) {
  const [xs, ys] = [figures[x], figures[y]], [cameraKey, boxKey] = [`${name}-camera`, `${name}-box`];
  const order = Array.from(ys.keys()).sort((a, b) => ys[b] - ys[a]), isFlat = ys[order[0]] === ys[order.at(-1)];
  const positions = Float32Array.from({ length: 2 * ys.length }, (_, at) => (at % 2 ? ys : xs)[at >> 1]);
  const colouring = byValue(ys, y), label = (row) => app.names[row];
  const readers = Object.entries(figures).map(([heading, values]) => [heading, (row) => values[row]]);
  const numbers = (row) => readers.map(([heading, read]) => `${heading} ${figure(read(row), 3)}`).join(", ");

  const plot = scatter(app, {
    name, key: cameraKey, axes: [x, y], tooltip: (row) => [word(label(row)), `: ${numbers(row)}`],
    caption: () => `${document.title}: ${y} against ${x} for ${counted(ys.length, app.noun)}.${app.row < 0 ? "" : ` Ringed: ${label(app.row)}`}`,
    onpick: (row) => app.select(row, { [boxKey]: null }),
    onbox: (box) => app.select(-1, { [boxKey]: box.join("_") }),
  });
  const columns = { [app.noun]: app.nameOf, ...Object.fromEntries(readers), ...texts };
  const list = table({ name, columns, exported, noun: app.noun, onpick: (row) => app.select(row) });
  const answer = h("div"), heading = h("div", { class: "tools" });
  const layout = beside([isFlat && h("p", { class: "sentence" }, flat), plot.element], answer, () => app.select(-1), [heading, list.element]);
  root.append(layout.element);
  let shownRow, shownBox = null, boxed = [];

  function showBox(box) {
    const inside = new Set(box ? plot.within(box) : []);
    boxed = order.filter((row) => inside.has(row));
    list.show(box ? boxed : order, box ? `${name} in a box` : name);
    const clear = box && button("Show all", () => app.go({ [boxKey]: null }));
    fill(heading, h("h2", null, box ? `${counted(boxed.length, app.noun)} in the box` : `All ${app.noun}s`), clear);
  }

  function showRow(row) {
    layout.show(row >= 0);
    if (row < 0) return fill(answer, h("p", { class: "note" }, `Pick or find a ${app.noun} to see its sides.`), meanings([y, x]));
    const ties = ys.filter((value) => value === ys[row]).length - 1, rank = figure(1 + ys.filter((value) => value > ys[row]).length);
    const place = isFlat ? "" : `Rank ${rank} of ${figure(ys.length)}${ties ? `, with ${counted(ties, "other")}` : ""}: `;
    fill(answer, h("h2", null, word(label(row))), describe(row), h("p", null, place + numbers(row)), meanings([y, x]));
  }

  function update(state) {
    plot.set({ positions, colouring, label, order });
    if (state[boxKey] !== shownBox) showBox((shownBox = state[boxKey]));
    if (app.row !== shownRow) showRow((shownRow = app.row));
    plot.set({ selected: app.row < 0 ? boxed : [app.row] });
  }
  return { update };
}
