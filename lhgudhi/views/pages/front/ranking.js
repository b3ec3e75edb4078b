// A ranking of words: a plot of two of their figures, a table, and what is known of the chosen one.

import { byValue } from "lh/colours.js";
import { button, counted, figure, fill, h } from "lh/dom.js";
import { scatter } from "lh/scatter.js";
import { table } from "lh/table.js";

// Lists of rows of the page's names, stored flat.
export const listAt = ({ starts, rows }, at) => rows.subarray(starts[at], starts[at + 1]);

/* `figures` maps headings to a value for each word; `x` and `y` name two of them, and `y` ranks.
   `texts` maps further headings to functions of a row, and `describe(row)` gives elements for the chosen word. */
export function ranking(root, app, { name, figures, x, y, texts, describe }) {
  const [xs, ys] = [figures[x], figures[y]], [cameraKey, boxKey] = [`${name}-camera`, `${name}-box`];
  const order = Array.from(ys.keys()).sort((a, b) => ys[b] - ys[a]);
  const positions = Float32Array.from({ length: 2 * ys.length }, (_, at) => (at % 2 ? ys : xs)[at >> 1]);
  const colouring = byValue(ys, y), label = (row) => app.names[row];
  const readers = Object.entries(figures).map(([heading, values]) => [heading, (row) => values[row]]);
  const numbers = (row) => readers.map(([heading, read]) => `${heading} ${figure(read(row), 3)}`).join(", ");

  const plot = scatter(app, {
    name, key: cameraKey, axes: [x, y], tooltip: (row) => `${label(row)}: ${numbers(row)}`,
    onpick: (row) => app.select(row, { [boxKey]: null }),
    onbox: (box) => app.select(-1, { [boxKey]: box.join("_") }),
  });
  const columns = { [app.noun]: label, ...Object.fromEntries(readers), ...texts };
  const list = table({ name, columns, noun: app.noun, onpick: (row) => app.select(row) });
  const aside = h("aside", { "aria-live": "polite" }), heading = h("div", { class: "tools" });
  root.append(h("div", { class: "beside" }, plot.element, aside), heading, list.element);
  let shownRow, shownBox = null, boxed = [];

  function showBox(box) {
    const inside = new Set(box ? plot.within(box.split("_").map(Number)) : []);
    boxed = order.filter((row) => inside.has(row));
    list.show(box ? boxed : order);
    const clear = box && button("Show all", () => app.go({ [boxKey]: null }));
    fill(heading, h("h2", null, box ? `${counted(boxed.length, app.noun)} in the box` : `All, by ${y}`), clear);
  }

  function showRow(row) {
    if (row < 0) return fill(aside, h("p", { class: "note" }, `Pick or find a ${app.noun} to see its sides.`));
    fill(aside, h("h2", null, h("bdi", null, label(row))), h("p", null, `Rank ${figure(order.indexOf(row) + 1)}: ${numbers(row)}`), describe(row));
    aside.scrollIntoView({ block: "nearest" });
  }

  function update(state) {
    plot.set({ positions, colouring, label, order });
    if (state[boxKey] !== shownBox) showBox((shownBox = state[boxKey]));
    if (app.row !== shownRow) showRow((shownRow = app.row));
    plot.set({ selected: app.row < 0 ? boxed : [app.row] });
  }
  return { update };
}
