// An SVG picture that is drawn at its real width, so that its text keeps its size on any screen.

import { button, fill, h, svg } from "lh/dom.js";
import { saveDrawing } from "lh/save.js";

// `show(paint, file, caption, keys)` takes a function from the width to [height, ...elements], and for the exported
// file its name, what it shows, and its legend.
export function drawing(label, ...tools) {
  const picture = svg("svg", { role: "img", "aria-label": label, class: "drawing" });
  let paint, about = [], width = 0;
  const save = button("Export SVG", () => saveDrawing(about[0], picture, about[1], about[2]), { "aria-label": `Export ${label}` });
  const element = h("div", null, picture, h("div", { class: "tools" }, save, tools));

  function draw() {
    if (!paint || !width) return;
    const [height, ...parts] = paint(width);
    for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) picture.setAttribute(name, value);
    fill(picture, parts);
  }

  function show(painter, file = label, caption = "", keys = []) {
    [paint, about, width] = [painter, [file, caption, keys], element.clientWidth];
    draw();
  }

  // A frame later, since drawing changes the size that is being observed.
  new ResizeObserver(() => requestAnimationFrame(() => element.clientWidth !== width && show(paint, ...about))).observe(element);
  return { element, show };
}

// About `count` round numbers from low to high.
export function ticks(low, high, count) {
  const rough = (high - low) / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  if (!(step > 0 && step < Infinity)) return [low];
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}
