// Draws a scene of marks, edges and labels on a canvas.

import { themed } from "lh/colours.js";
import { figure, shortened } from "lh/dom.js";

const MOST_LABELS = 90, LINE = 16, LAYERS = 24, BATCH = 200;

const inside = (x, y, { width, height }) => x > -8 && y > -8 && x < width + 8 && y < height + 8;

function paintEdges(pen, screen, edges, size) {
  pen.beginPath();
  for (let at = 0; at < edges.length; at += 2) {
    const a = 3 * edges[at], b = 3 * edges[at + 1];
    if (!inside(screen[a], screen[a + 1], size) && !inside(screen[b], screen[b + 1], size)) continue;
    pen.moveTo(screen[a], screen[a + 1]);
    pen.lineTo(screen[b], screen[b + 1]);
  }
  pen.stroke();
}

// Marks go in batches of one colour, and in space from back to front.
function paintMarks(pen, screen, scene, size, radius, stride) {
  const { codes, palette } = scene.colouring, batches = new Map(), ink = themed("ink");
  for (let mark = 0; mark < codes.length; mark += stride) {
    if (!inside(screen[3 * mark], screen[3 * mark + 1], size)) continue;
    const key = Math.round(-screen[3 * mark + 2] * LAYERS) * palette.length + codes[mark];
    (batches.get(key) ?? batches.set(key, []).get(key)).push(mark);
  }
  for (const key of [...batches.keys()].sort((a, b) => a - b)) {
    const marks = batches.get(key), colour = palette[codes[marks[0]]];
    pen.fillStyle = colour === "ink" ? ink : colour;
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

// Returns the boxes of the labels that found room.
function paintLabels(pen, screen, scene, size) {
  const boxes = [];
  let tried = 0;
  Object.assign(pen, { fillStyle: themed("ink"), strokeStyle: themed("ground"), lineWidth: 3, lineJoin: "round" });
  for (const mark of [...scene.selected.slice(0, 40), ...(scene.order ?? [])]) {
    const x = screen[3 * mark], y = screen[3 * mark + 1];
    if (x < 0 || y < 0 || x > size.width || y > size.height || boxes.some((box) => box.mark === mark)) continue;
    if (boxes.length >= MOST_LABELS || ++tried > 12 * MOST_LABELS) break;
    const text = shortened(scene.label(mark)), width = pen.measureText(text).width;
    const left = Math.max(2, Math.min(x - width / 2, size.width - width - 2)), top = Math.max(0, y - LINE - 4);
    const clashes = (box) => left < box.left + box.width + 10 && box.left < left + width + 10 && Math.abs(box.top - top) < LINE + 6;
    if (boxes.some(clashes)) continue;
    pen.strokeText(text, left, top + LINE - 4);
    pen.fillText(text, left, top + LINE - 4);
    boxes.push({ mark, left, top, width, height: LINE });
  }
  return boxes;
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

export function paint(pen, screen, scene, size, radius, stride) {
  if (scene.edges) {
    // Faint strokes in batches add up where edges crowd; one stroke would fill the picture evenly.
    const globalAlpha = Math.min(0.3, 7 / Math.sqrt(scene.edges.length));
    Object.assign(pen, { strokeStyle: themed("faint"), lineWidth: 1, globalAlpha });
    for (let at = 0; at < scene.edges.length; at += BATCH) paintEdges(pen, screen, scene.edges.slice(at, at + BATCH), size);
    pen.globalAlpha = 1;
  }
  paintMarks(pen, screen, scene, size, radius, stride);
  Object.assign(pen, { strokeStyle: themed("ink"), lineWidth: 1.5 });
  paintEdges(pen, screen, scene.marked, size);
  const ring = scene.selected.length > 20 ? 1 : 4;
  pen.lineWidth = Math.min(ring, 2);
  for (const mark of scene.selected.slice(0, 5000)) {
    pen.beginPath();
    pen.arc(screen[3 * mark], screen[3 * mark + 1], radius * (scene.sizes?.[mark] ?? 1) + ring, 0, 2 * Math.PI);
    pen.stroke();
  }
  return scene.label ? paintLabels(pen, screen, scene, size) : [];
}
