// A small line chart, from the `_chart` of experiments.py. Its title and legend are in the picture, to be exported with it.

import { kindColour } from "lh/colours.js";
import { figure, svg } from "lh/dom.js";
import { drawing, ticks } from "lh/drawing.js";

const [LEFT, TOP, BOTTOM] = [48, 30, 220];

function paint({ title, axis, xs, lines }, width) {
  const measured = (line) => [...xs.keys()].filter((at) => Number.isFinite(xs[at] + line.values[at]));
  const edge = (line, at, sign) => line.values[at] + sign * (line.spread?.[at] || 0);
  const heights = lines.flatMap((line) => measured(line).flatMap((at) => [edge(line, at, -1), edge(line, at, 1)]));
  const [low, high] = [Math.min(0, ...heights), Math.max(0, ...heights) || 1];
  const x = (value) => LEFT + 6 + ((width - LEFT - 26) * (value - xs[0])) / (xs.at(-1) - xs[0] || 1);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);
  let [left, row] = [0, BOTTOM + 52];

  function curve(line) {
    const colour = kindColour(line.colour), places = measured(line), room = 6.6 * line.name.length + 30;
    const along = (sign) => places.map((at) => `${x(xs[at])},${y(edge(line, at, sign))}`);
    if (left > 0 && left + room > width) [left, row] = [0, row + 16];
    left += room;
    return [
      svg("polygon", { points: [...along(1), ...along(-1).reverse()].join(" "), fill: colour, opacity: 0.15 }),
      svg("polyline", { points: along(0).join(" "), fill: "none", stroke: colour, "stroke-width": 2 }),
      places.map((at) => svg("circle", { cx: x(xs[at]), cy: y(line.values[at]), r: 3.5, fill: colour }, svg("title", null, `${line.name}: ${figure(line.values[at])}`))),
      svg("circle", { cx: left - room + 5, cy: row - 4, r: 4.5, fill: colour }),
      svg("text", { x: left - room + 14, y: row }, line.name),
    ];
  }

  const curves = lines.map(curve);
  return [
    row + 8,
    svg("text", { y: 16, class: "heading" }, title),
    ticks(low, high, 5).map((value) => [
      svg("path", { d: `M${LEFT} ${y(value)}H${width - 10}`, class: "axis", opacity: 0.25 }),
      svg("text", { x: LEFT - 4, y: y(value) + 4, "text-anchor": "end" }, figure(value)),
    ]),
    ticks(xs[0], xs.at(-1), 6).filter(Number.isFinite).map((value) => svg("text", { x: x(value), y: BOTTOM + 16, "text-anchor": "middle" }, figure(value))),
    svg("text", { x: (LEFT + width) / 2, y: BOTTOM + 32, "text-anchor": "middle" }, axis),
    curves,
  ];
}

export function chart(data) {
  const picture = drawing(data.title);
  picture.show((width) => paint(data, width));
  return picture.element;
}
