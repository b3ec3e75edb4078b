// What is drawn over a cloud: its curves and junctions, the graph of its strata, and the picked point with its link.

import { inked, themed } from "lh/colours.js";
import { SHOWN } from "lh/raster.js";

const ROOM = 20; // pixels of the picture's width for each node that carries its number

// `stateOf` takes a label, and `onpress` hears one. Returns the `overlay` of scatter.js.
export const overlay = ({ parts, stateOf, curves, graph, row, link, isTorn, onpress }) => (pen, screen, pixels) => {
  const at = (place) => [screen[3 * place], screen[3 * place + 1]], [ground, ink] = [themed("ground"), themed("ink")];
  const drawn = [...parts.values()].filter((part) => part.node !== undefined && stateOf(part.label) === SHOWN), boxes = [];
  // The mean of a bent curve lies off it.
  const nodeOf = ({ node, end }) => at(end > node + 1 ? (node + 1 + end) >> 1 : node);
  const ring = (place, size, path = new Path2D()) => (path.moveTo(place[0] + size, place[1]), path.arc(...place, size, 0, 2 * Math.PI), path);
  const line = (places) => new Path2D(`M${places.join("L")}`);
  function stroke(path, colour, lineWidth, halo = ground) {
    Object.assign(pen, { strokeStyle: halo, lineWidth: lineWidth + 2, lineJoin: "round" }).stroke(path);
    Object.assign(pen, { strokeStyle: colour, lineWidth }).stroke(path);
  }
  function disc(part, place, size) {
    Object.assign(pen, { fillStyle: inked(part.colour) }).fill(ring(place, size));
    stroke(ring(place, size), ground, 1, ink);
  }

  for (const part of curves ? drawn.filter(({ node, end }) => end > node + 2) : []) {
    stroke(line(Array.from({ length: part.end - part.node - 1 }, (_, step) => at(part.node + 1 + step))), inked(part.colour), 2, part.colour === "ink" ? ground : ink);
  }
  for (const part of curves ? drawn.filter(({ dimension }) => dimension === 0) : []) disc(part, at(part.node), 5);
  for (const part of graph ? drawn : []) {
    for (const other of part.touches) if (other < part.label && stateOf(other) === SHOWN) stroke(line([nodeOf(part), nodeOf(parts.get(other))]), ink, 1.5);
  }
  for (const part of graph ? drawn : []) {
    const [x, y] = nodeOf(part), size = drawn.length * ROOM > pen.canvas.clientWidth ? 5 : 11;
    disc(part, [x, y], size);
    if (size > 5) Object.assign(pen, { fillStyle: ground }).fillText(part.label, x - pen.measureText(part.label).width / 2, y + 4.5);
    boxes.unshift({ left: x - size, top: y - size, width: 2 * size, height: 2 * size, label: part.label, press: () => onpress(part.label) });
  }
  if (row < 0) return boxes;
  const [x, y] = at(row), accent = themed("picked");
  Object.assign(pen, { fillStyle: accent });
  for (const other of link?.around ?? []) pen.fillRect(screen[3 * other] - 1.5, screen[3 * other + 1] - 1.5, 3, 3);
  if (link?.radius && !isTorn) stroke(ring(at(link.centre), link.radius * pixels), accent, 1.5);
  stroke(ring([x, y], 5, new Path2D(`M${x - 20} ${y}h15m10 0h15M${x} ${y - 20}v15m0 10v15`)), accent, 3, ink);
  return boxes;
};
