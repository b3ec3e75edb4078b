// Draws a scene of marks, edges and labels on a canvas.

import { inked, themed } from "lh/colours.js";
import { figure } from "lh/dom.js";
import { ticks } from "lh/drawing.js";

const BATCH = 200;

const inside = (x, y, { width, height }) => x > -8 && y > -8 && x < width + 8 && y < height + 8;

function paintEdges(pen, screen, edges, size) {
  pen.beginPath();
  for (let at = 0; at < edges.length; at += 2) {
    const a = 3 * edges[at], b = 3 * edges[at + 1];
    const beyond = (axis, end) => Math.max(screen[a + axis], screen[b + axis]) < 0 || Math.min(screen[a + axis], screen[b + axis]) > end;
    if (beyond(0, size.width) || beyond(1, size.height)) continue;
    pen.moveTo(screen[a], screen[a + 1]);
    pen.lineTo(screen[b], screen[b + 1]);
  }
  pen.stroke();
}

// Marks go in batches of one colour.
function paintMarks(pen, screen, scene, size, radius) {
  const { codes, palette } = scene.colouring, batches = palette.map(() => []);
  codes.forEach((code, mark) => inside(screen[3 * mark], screen[3 * mark + 1], size) && batches[code].push(mark));
  for (const [code, marks] of batches.entries()) {
    pen.fillStyle = inked(palette[code]);
    for (const mark of marks) {
      const x = screen[3 * mark], y = screen[3 * mark + 1], own = radius * (scene.sizes?.[mark] ?? 1);
      if (own < 2) {
        pen.fillRect(x - own, y - own, 2 * own, 2 * own);
        continue;
      }
      pen.beginPath();
      pen.arc(x, y, own, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

// `valueAt(axis, pixel)` and `pixelOf(axis, value)` convert along x (0) and y (1).
export function paintAxes(pen, titles, { width, height }, valueAt, pixelOf) {
  Object.assign(pen, { fillStyle: themed("faint"), strokeStyle: themed("rule"), lineWidth: 1 });
  [width, height].forEach((length, axis) => {
    const [low, high] = [valueAt(axis, 0), valueAt(axis, length)].sort((a, b) => a - b);
    const power = 10 ** Math.floor(Math.log10((high - low) / 4));
    const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) < 8);
    for (let tick = Math.ceil(low / step); tick * step < high; tick++) {
      const at = pixelOf(axis, tick * step);
      pen.strokeRect(...(axis ? [0, at, width, 0] : [at, 0, 0, height]));
      if (at > 30 && at < length - 30) pen.fillText(figure(tick * step), ...(axis ? [4, at - 3] : [at + 3, height - 5]));
    }
  });
  pen.fillText(`↑ ${titles[1]}`, 4, 15);
  pen.fillText(`${titles[0]} →`, width - pen.measureText(`${titles[0]} →`).width - 4, height - 22);
}

// A bar of a round length, where one pixel is `unit` long.
export function paintScale(pen, { height }, unit) {
  const length = ticks(0, 240 * unit, 4)[1];
  Object.assign(pen, { fillStyle: themed("faint") }).fillRect(10, height - 12, length / unit, 2);
  pen.fillText(figure(length), 10, height - 17);
}

export function paint(pen, screen, scene, size, radius) {
  if (scene.edges) {
    // Faint strokes in batches add up where edges crowd; one stroke would fill the picture evenly.
    const globalAlpha = Math.min(0.3, 7 / Math.sqrt(scene.edges.length));
    Object.assign(pen, { strokeStyle: themed("faint"), lineWidth: 1, globalAlpha });
    for (let at = 0; at < scene.edges.length; at += BATCH) paintEdges(pen, screen, scene.edges.slice(at, at + BATCH), size);
    pen.globalAlpha = 1;
  }
  paintMarks(pen, screen, scene, size, radius);
  Object.assign(pen, { strokeStyle: themed("ink"), lineWidth: 1.5 });
  paintEdges(pen, screen, scene.marked, size);
  const ring = scene.selected.length > 20 ? 1 : 4;
  pen.lineWidth = Math.min(ring, 2);
  for (const mark of scene.selected) {
    pen.beginPath();
    pen.arc(screen[3 * mark], screen[3 * mark + 1], radius * (scene.sizes?.[mark] ?? 1) + ring, 0, 2 * Math.PI);
    pen.stroke();
  }
}
