// Marks in the plane or in space, which can be moved, zoomed, picked and boxed by mouse, touch or keys.

import { HOME, cameraFrom, cameraText, fitted, project, unitsOf } from "lh/camera.js";
import { themed } from "lh/colours.js";
import { button, fill, h } from "lh/dom.js";
import { gestures } from "lh/gestures.js";
import { paint, paintAxes } from "lh/painting.js";
import { saveCanvas } from "lh/save.js";

const RESTING = 120; // milliseconds without a move, after which the picture is drawn in full
const TURNING = 12_000; // marks drawn while it turns

/* Options:
     name        of the picture, for screen readers and its file
     key         under which the address keeps the camera; scatters with one key move together
     dimensions  2, or 3 for a picture that turns
     axes        the titles of x and y, for a plot with scales
     tooltip     mark => text
     onpick      hears a mark, or -1
     onbox       hears a box [left, bottom, right, top] in the positions' units; `within(box)` lists its marks
   `set` takes any of: positions (flat), colouring (see colours.js), sizes, edges and marked (flat pairs),
   selected (marks), label (mark => text) and order (the marks that may get a label, first come first served). */
export function scatter(app, { name, key, dimensions = 2, axes, tooltip, onpick, onbox }) {
  const turned = dimensions > 2, stretch = Boolean(axes);
  const help = `Drag or use the arrows to ${turned ? "turn" : "move"}. Scroll, pinch or press + and − to zoom. ` +
    "Enter picks the mark nearest the middle.";
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": `${name}. ${help}`, "data-name": name });
  const pen = canvas.getContext("2d"), still = h("canvas");
  const tip = h("div", { class: "tip", role: "tooltip", hidden: true }), frame = h("div", { class: "box", hidden: true });
  const legend = h("div"), scene = { selected: [], marked: [] };
  const boxing = button("Select a box", () => (boxing.ariaPressed = String(boxing.ariaPressed !== "true")), { "aria-pressed": "false" });
  let camera = { ...HOME }, drawnAt, cameraShown, fit, screen, labels = [], size, resting, waiting;

  const units = (of = camera) => unitsOf(of, size.width, size.height, stretch);
  const offset = (axis, pixel) => (axis ? size.height / 2 - pixel : pixel - size.width / 2) / units()[axis];
  const valueAt = (axis, pixel) => (offset(axis, pixel) + [camera.x, camera.y][axis]) * fit.units[axis] + fit.middles[axis];
  const pixelOf = (axis, value) => (value - valueAt(axis, 0)) / (valueAt(axis, 1) - valueAt(axis, 0));

  function clear() {
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { fillStyle: themed("ground"), font: "13px system-ui, sans-serif" });
    pen.fillRect(0, 0, size.width, size.height);
  }

  function draw(stride = 1) {
    if (!size?.width || !fit || !scene.colouring) return;
    project(fit.points, turned, camera, size.width, size.height, stretch, screen);
    clear();
    if (axes) paintAxes(pen, axes, size, valueAt, pixelOf);
    const room = Math.min(size.width, size.height) / Math.sqrt(screen.length / 3);
    labels = paint(pen, screen, scene, size, Math.max(1.3, Math.min(5, 0.28 * room * Math.sqrt(camera.zoom))), stride);
    drawnAt = { ...camera };
    if (!turned) Object.assign(still, { width: canvas.width, height: canvas.height }).getContext("2d").drawImage(canvas, 0, 0);
  }

  // In the plane, a move only shifts the last full picture.
  function sketch() {
    waiting = false;
    if (!resting) return;
    if (turned || !drawnAt) return draw(Math.ceil(screen.length / 3 / TURNING));
    const ratio = camera.zoom / drawnAt.zoom, [across, up] = units(), [width, height] = [size.width * ratio, size.height * ratio];
    clear();
    const left = (size.width - width) / 2 + (drawnAt.x - camera.x) * across;
    pen.drawImage(still, left, (size.height - height) / 2 - (drawnAt.y - camera.y) * up, width, height);
  }

  function rest() {
    clearTimeout(resting);
    resting = null;
    draw();
    app.go({ [key]: (cameraShown = cameraText(camera)) }, { replace: true });
  }

  function move(changes) {
    camera = { ...camera, ...changes };
    tip.hidden = true;
    clearTimeout(resting);
    resting = setTimeout(rest, RESTING);
    if (!waiting) requestAnimationFrame(sketch);
    waiting = true;
  }

  function markAt(x, y, reach) {
    if (resting) rest();
    const label = labels.find((box) => x >= box.left && x <= box.left + box.width && y >= box.top && y <= box.top + box.height);
    if (label) return label.mark;
    let best = -1, least = Infinity;
    for (let at = 0; at < screen.length; at += 3) {
      const gap = Math.hypot(screen[at] - x, screen[at + 1] - y);
      // In space, a mark under the pointer beats those behind it.
      const cost = turned && gap < 3 ? screen[at + 2] - 1e6 : gap;
      if (gap <= reach && cost < least) [best, least] = [at / 3, cost];
    }
    return best;
  }

  const pan = (dx, dy) => move({ x: camera.x - dx / units()[0], y: camera.y + dy / units()[1] });
  const turn = (dx, dy) => move({ yaw: camera.yaw + dx / 150, pitch: Math.max(-1.57, Math.min(1.57, camera.pitch + dy / 150)) });

  function zoom(factor, x = size.width / 2, y = size.height / 2) {
    const next = Math.max(0.3, Math.min(500, camera.zoom * factor)), share = 1 - camera.zoom / next;
    move({ zoom: next, x: camera.x + offset(0, x) * share, y: camera.y + offset(1, y) * share });
  }

  function hover(x, y) {
    const mark = resting || !screen || Number.isNaN(x) ? -1 : markAt(x, y, 10);
    tip.hidden = mark < 0;
    canvas.style.cursor = mark < 0 ? "" : "pointer";
    if (mark < 0) return;
    tip.textContent = tooltip(mark);
    tip.style.left = `${Math.max(0, Math.min(x + 12, size.width - tip.offsetWidth))}px`;
    tip.style.top = `${y + 20 + tip.offsetHeight > size.height ? y - 10 - tip.offsetHeight : y + 20}px`;
  }

  function box([x0, y0, x1, y1], done) {
    const [left, right, top, bottom] = [Math.min(x0, x1), Math.max(x0, x1), Math.min(y0, y1), Math.max(y0, y1)];
    Object.assign(frame.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
    frame.hidden = done || !onbox;
    if (!done || !onbox) return;
    boxing.ariaPressed = "false";
    onbox([valueAt(0, left), valueAt(1, bottom), valueAt(0, right), valueAt(1, top)].map((end) => +end.toPrecision(6)));
  }

  gestures(canvas, {
    pan, zoom, hover, box, drag: turned ? turn : pan, isBoxing: () => boxing.ariaPressed === "true",
    tap: (x, y, touch) => onpick(markAt(x, y, touch ? 22 : 10)), enter: (x, y) => onpick(markAt(x, y, Infinity)),
    reset: () => move(HOME), escape: () => onpick(-1),
  });

  new ResizeObserver(() => {
    size = { width: canvas.clientWidth, height: canvas.clientHeight };
    if (!size.width) return;
    [canvas.width, canvas.height] = [size.width * devicePixelRatio, size.height * devicePixelRatio];
    draw();
  }).observe(canvas);
  addEventListener("themechange", () => draw());

  // Call it from a view's `update`: it also follows the camera in the address.
  function set(changes = {}) {
    const same = (a, b) => a === b || (Array.isArray(a) && a.length === b?.length && a.every((item, at) => item === b[at]));
    const changed = Object.keys(changes).filter((part) => !same(changes[part], scene[part]));
    const moved = app.state[key] !== cameraShown && !resting;
    Object.assign(scene, changes);
    if (moved) camera = cameraFrom((cameraShown = app.state[key]));
    if (changed.includes("positions")) {
      fit = fitted(scene.positions, dimensions, stretch);
      screen = new Float32Array(fit.points.length);
    }
    if (changed.includes("colouring")) fill(legend, scene.colouring.legend);
    if (!changed.length && !moved) return;
    tip.hidden = true;
    draw();
  }

  function within([left, bottom, right, top]) {
    const marks = [], { positions } = scene;
    for (let at = 0; at < positions.length; at += 2) {
      if (positions[at] >= left && positions[at] <= right && positions[at + 1] >= bottom && positions[at + 1] <= top) marks.push(at / 2);
    }
    return marks;
  }

  // The text for the address of a camera that shows these marks of the plane.
  function framing(marks, closest = 8) {
    const ends = [0, 1].map((axis) => marks.map((mark) => fit.points[3 * mark + axis]).sort((a, b) => a - b));
    const [x, y] = ends.map((along) => (along[0] + along.at(-1)) / 2);
    const span = Math.max(...ends.map((along) => along.at(-1) - along[0]));
    return cameraText({ ...HOME, x, y, zoom: Math.max(1, Math.min(closest, 1.6 / span)) });
  }

  const tools = h("div", { class: "tools" },
    button("+", () => zoom(1.6), { "aria-label": "Zoom in" }), button("−", () => zoom(1 / 1.6), { "aria-label": "Zoom out" }),
    button("Reset", () => move(HOME)), onbox && boxing,
    onbox && button("Select all in view", () => box([0, 0, size.width, size.height], true)),
    button("Save picture", () => saveCanvas(name, canvas)));
  const element = h("div", { class: "scatter" }, h("div", { class: "stage" }, canvas, frame, tip), legend, tools);
  // Where things are drawn, in pixels of the canvas, for scripts that drive the page.
  canvas.drawn = { place: (mark) => [screen[3 * mark], screen[3 * mark + 1]], labels: () => labels };
  return { element, set, within, framing };
}
