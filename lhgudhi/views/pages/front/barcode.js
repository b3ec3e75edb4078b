// A barcode and its table. A bar is [degree, birth, death, the words that begin it, those that end it].

import { figure, h, shortened, svg } from "lh/dom.js";
import { drawing, ticks } from "lh/drawing.js";
import { table } from "lh/table.js";

const ROW = 15, MOST = 12; // bars drawn in a degree, besides those alive at ε

export const isAlive = ([, birth, death], epsilon) => birth <= epsilon && (epsilon < death || death === Infinity);

function paint({ bars, degrees, low, high, unit, epsilon, matters = (bar) => isAlive(bar, epsilon) }, width) {
  const x = (scale) => 14 + ((width - 32) * (Math.min(Math.max(scale, low), high) - low)) / (high - low || 1);
  const length = (bar) => Math.min(bar[2], high) - bar[1], parts = [];
  let y = 0;
  for (let degree = 1; degree < degrees; degree++) {
    const all = bars.filter((bar) => bar[0] === degree);
    const longest = new Set(all.toSorted((a, b) => length(b) - length(a)).slice(0, MOST));
    const shown = all.filter((bar) => longest.has(bar) || matters(bar)).sort((a, b) => matters(b) - matters(a));
    const note = !all.length ? ": no bars" : shown.length < all.length ? `: ${shown.length} of ${all.length} bars` : "";
    const meaning = { 1: " (extra components)", 2: " (loops)", 3: " (voids)" }[degree] ?? "";
    parts.push(svg("text", { x: 0, y: (y += ROW + 5), class: "heading" }, `Degree ${degree}${meaning}${note}`));
    for (const bar of shown) {
      const [, birth, death, begins] = bar, [left, right] = [x(birth), x(death)], text = shortened(begins?.join(" – ") ?? "", 20);
      const before = left > 6.5 * text.length + 6, after = width - right > 6.5 * text.length + 14;
      y += ROW;
      parts.push(svg("g", { class: matters(bar) ? "bar alive" : "bar" },
        svg("title", null, `${figure(birth)} to ${ending(death, high)}: ${begins?.join(" – ") ?? ""}`),
        svg("rect", { x: left, y: y - 8, width: Math.max(right - left, 1.5), height: 7 }),
        death === Infinity && svg("path", { d: `M${right} ${y - 11}l9 6.5l-9 6.5z` }),
        (before || after) && svg("text", { x: before ? left - 4 : right + 11, y, "text-anchor": before ? "end" : "start" }, text)));
    }
  }
  y += 10;
  const tick = (value) => svg("text", { x: x(value), y: y + 15, "text-anchor": "middle" }, figure(value) + unit);
  const now = epsilon !== undefined && svg("path", { d: `M${x(epsilon)} 4V${y}`, class: "now" });
  return [y + 20, svg("path", { d: `M${x(low)} ${y}H${x(high)}`, class: "axis" }), ticks(low, high, width / 80).map(tick), now, parts];
}

// Bars are followed only so far, so one that is still alive there is not called infinite.
const ending = (death, high) => (death === Infinity ? `after ${figure(high)}` : figure(death));

// `show({ name, bars, degrees, low, high, unit, epsilon, matters })` draws degrees 1 to `degrees` − 1. The bars that
// matter, by default those alive at ε, are dark and come first. With `causes`, the bars name their words.
export function barcode(causes = false) {
  const picture = drawing("the barcode");
  let shown = {};
  const list = table({
    name: "bars", noun: "bar",
    columns: {
      degree: (bar) => bar[0], birth: (bar) => bar[1], death: (bar) => bar[2],
      ...(causes && { "begins with": (bar) => bar[3], "ends with": (bar) => bar[4] }),
    },
    elements: { death: (bar) => ending(bar[2], shown.high) },
    exported: { "followed to": () => shown.high },
  });
  function show(given) {
    const changed = given.bars !== shown.bars, name = shortened(given.name, 40), { epsilon, unit } = (shown = given);
    if (changed) list.show(given.bars.filter((bar) => bar[0] > 0), `bars of ${name}`);
    const dark = epsilon === undefined ? "" : ` Dark bars are alive at ε = ${figure(epsilon)}${unit}.`;
    picture.show((width) => paint(given, width), `barcode of ${name}`, `The local barcode of ${name}.${dark}`);
  }
  return { element: h("div", null, picture.element, h("details", null, h("summary", null, "The bars as a table"), list.element)), show };
}
