// Finds room for the labels of a scene, and draws them.

import { themed } from "lh/colours.js";
import { shortened } from "lh/dom.js";

const MOST = 90, LINE = 16, CELL = 4;

// How many marks lie in a box.
function census(screen, { width, height }) {
  const columns = Math.ceil(width / CELL) + 1, counts = new Uint16Array(columns * (Math.ceil(height / CELL) + 1));
  for (let at = 0; at < screen.length; at += 3) {
    const x = screen[at], y = screen[at + 1];
    if (x >= 0 && y >= 0 && x < width && y < height) counts[Math.floor(y / CELL) * columns + Math.floor(x / CELL)]++;
  }
  return (left, top, across, down) => {
    let sum = 0;
    for (let row = Math.floor(top / CELL); row <= (top + down) / CELL; row++) {
      for (let column = Math.floor(left / CELL); column <= (left + across) / CELL; column++) sum += counts[row * columns + column] ?? 0;
    }
    return sum;
  };
}

/* A label goes on the side of its mark where it covers the fewest others. One that is `pinned`, { marks, text }, lies
   amid its marks and is never left out; the others then are. Returns the boxes. */
export function paintLabels(pen, screen, scene, size) {
  const boxes = [], covered = census(screen, size);

  function place(marks, whole, rings) {
    const [x, y] = [0, 1].map((axis) => marks.reduce((sum, mark) => sum + screen[3 * mark + axis], 0) / marks.length);
    if (x < 0 || y < 0 || x > size.width || y > size.height) return false;
    const text = shortened(whole()), width = pen.measureText(text).width;
    const clashes = ([left, top]) => boxes.some((box) => left < box.left + box.width + 10 && box.left < left + width + 10 && Math.abs(box.top - top) < LINE + 4);
    const within = ([left, top]) => [Math.max(2, Math.min(left, size.width - width - 2)), Math.max(0, Math.min(top, size.height - LINE))];
    const cost = ([left, top]) => covered(left, top, width, LINE) + 9 * covered(left + width / 2 - 6, top + 2, 12, 12);
    for (let ring = 0; ring < rings; ring++) {
      const gap = 7 + ring * LINE;
      const free = [[x - width / 2, y - LINE - gap], [x - width / 2, y + gap], [x + gap + 2, y - LINE / 2], [x - width - gap - 2, y - LINE / 2]].map(within).filter((spot) => !clashes(spot));
      if (!free.length) continue;
      const [left, top] = free.reduce((best, spot) => (cost(spot) < cost(best) ? spot : best));
      if (ring) {
        Object.assign(pen, { strokeStyle: themed("faint"), lineWidth: 1 }).stroke(new Path2D(`M${x} ${y}L${left + width / 2} ${top + LINE / 2}`));
      }
      boxes.push({ mark: marks[0], text, left, top, width, height: LINE });
      break;
    }
    return true;
  }

  for (const { marks, text } of scene.pinned ?? []) place(marks, () => text, 12);
  let tried = 0;
  for (const mark of scene.pinned ? [] : new Set([...scene.selected.slice(0, 40), ...(scene.order ?? [])])) {
    if (boxes.length >= MOST || tried > 6 * MOST) break;
    tried += place([mark], () => scene.label(mark), 1);
  }
  Object.assign(pen, { fillStyle: themed("ink"), strokeStyle: themed("ground"), lineWidth: 3, lineJoin: "round" });
  for (const { text, left, top } of boxes) {
    pen.strokeText(text, left, top + LINE - 4);
    pen.fillText(text, left, top + LINE - 4);
  }
  return boxes;
}
