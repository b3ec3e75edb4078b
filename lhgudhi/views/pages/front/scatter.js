// Marks in the plane or in space, which can be moved, zoomed, picked and boxed by mouse, touch or keys.

import { HOME, cameraFrom, cameraText, fitted, project, unitsOf } from "lh/camera.js";
import { inked, themed } from "lh/colours.js";
import { button, fill, h } from "lh/dom.js";
import { gestures } from "lh/gestures.js";
import { paintLabels } from "lh/labels.js";
import { uncover } from "lh/layout.js";
import { paint, paintAxes, paintScale } from "lh/painting.js";
import { HIDDEN, SHOWN, raster } from "lh/raster.js";
import { saveCanvas } from "lh/save.js";

const RESTING = 120; // milliseconds without a move, after which the picture is drawn in full

/* Options:
     name        of the picture, for screen readers and its file
     key         under which the address keeps the camera; scatters with one key move together
     dimensions  2, or 3 for a picture that turns
     axes        the titles of x and y, for a plot with scales
     tooltip     mark => text or elements
     caption     () => what a saved picture says that it shows
     onpick      hears a mark, or -1
     onbox       hears a box [left, bottom, right, top], in space also the camera's angles; `within(box.join("_"))` lists its marks
   `set` takes any of: positions (flat), colouring (see colours.js), sizes, edges and marked (flat pairs),
   selected (marks), label (mark => text) and order (the marks that may get a label, first come first served),
   pinned (see labels.js) and file (the name of a saved picture).
   A cloud sets states and raised (see raster.js), and overlay, which draws on top of it: (pen, screen, pixels in a unit)
   => the boxes { left, top, width, height, press } that can be pressed. Its positions may go on beyond its marks. */
export function scatter(app, { name, key, dimensions = 2, axes, tooltip, caption, onpick, onbox }) {
  const turned = dimensions > 2, stretch = Boolean(axes);
  const help = `Drag or use the arrows to ${turned ? "turn" : "move"}. Scroll, pinch or press + and − to zoom. ` +
    "Enter picks the mark nearest the cross in the middle, and Escape lets it go.";
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": `${name}. ${help}`, "data-name": name });
  const pen = canvas.getContext("2d"), still = h("canvas"), paintCloud = raster();
  const tip = h("div", { class: "tip", role: "tooltip", hidden: true }), frame = h("div", { class: "box", hidden: true });
  const legend = h("div"), scene = { selected: [], marked: [] };
  const boxing = button("Select a box", () => {
    boxing.ariaPressed = String(boxing.ariaPressed !== "true");
    canvas.focus({ preventScroll: true });
  }, { "aria-pressed": "false" });
  let camera = { ...HOME }, drawnAt, cameraShown, fit, screen, labels = [], pressable = [], radius, size, resting, waiting;

  const units = (of = camera) => unitsOf(of, size.width, size.height, stretch);
  const offset = (axis, pixel) => (axis ? size.height / 2 - pixel : pixel - size.width / 2) / units()[axis];
  const valueAt = (axis, pixel) => (offset(axis, pixel) + [camera.x, camera.y][axis]) * fit.units[axis] + fit.middles[axis];
  const pixelOf = (axis, value) => (value - valueAt(axis, 0)) / (valueAt(axis, 1) - valueAt(axis, 0));

  function clear() {
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { fillStyle: themed("ground"), font: "13px system-ui, sans-serif" });
    pen.fillRect(0, 0, size.width, size.height);
  }

  function draw() {
    if (!size?.width || !fit || !scene.colouring) return;
    project(fit.points, turned, camera, units(), [size.width / 2, size.height / 2], screen);
    clear();
    if (axes) paintAxes(pen, axes, size, valueAt, pixelOf);
    const room = Math.min(size.width, size.height) / Math.sqrt(scene.colouring.codes.length);
    radius = Math.max(1.3, Math.min(scene.states ? 3.5 : 5, 0.28 * room * Math.sqrt(camera.zoom)));
    if (scene.states) {
      paintCloud(pen, screen, scene, scene.colouring.palette.map(inked), themed("ground"), size, radius);
      paintScale(pen, size, fit.units[0] / units()[0]);
      pressable = scene.overlay?.(pen, screen, units()[0] / fit.units[0]) ?? [];
      return;
    }
    paint(pen, screen, scene, size, radius);
    labels = scene.label ? paintLabels(pen, screen, scene, size) : [];
    drawnAt = { ...camera };
    Object.assign(still, { width: canvas.width, height: canvas.height }).getContext("2d").drawImage(canvas, 0, 0);
  }

  // Except in a cloud, a move only shifts the last full picture.
  function sketch() {
    waiting = false;
    if (!resting) return;
    if (!drawnAt) return draw();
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

  const boxAt = (boxes, x, y) => boxes.find((box) => x >= box.left && x <= box.left + box.width && y >= box.top && y <= box.top + box.height);

  // A dot under the pointer comes first, then a label, then the nearest dot within reach.
  function markAt(x, y, reach) {
    if (resting) rest();
    let best = -1, least = Infinity;
    for (let mark = 0; mark < scene.colouring.codes.length; mark++) {
      const across = screen[3 * mark] - x, down = screen[3 * mark + 1] - y, gap = Math.sqrt(across * across + down * down);
      if (gap > reach || scene.states?.[mark] === HIDDEN) continue;
      // In a cloud the mark in front wins, as it is drawn, and a faded one only if there is no other.
      const cost = !scene.states ? gap : scene.states[mark] !== SHOWN ? 1e6 + gap
        : gap < radius + 1 ? screen[3 * mark + 2] - 1e3 * (1 + scene.raised[mark]) + gap / 20 : gap;
      if (cost < least) [best, least] = [mark, cost];
    }
    return least <= radius * (scene.sizes?.[best] ?? 1) ? best : boxAt(labels, x, y)?.mark ?? best;
  }

  function tap(x, y, touch) {
    const height = canvas.getBoundingClientRect().top + y, pressed = boxAt(pressable, x, y);
    if (pressed) return pressed.press();
    // A finger is too broad to aim at a dot under a label.
    onpick((touch && !resting ? boxAt(labels, x, y)?.mark : null) ?? markAt(x, y, touch ? 22 : 10));
    uncover(canvas.parentElement, height);
  }

  function escape(isDrawing) {
    if (!isDrawing && boxing.ariaPressed !== "true") return onpick(-1);
    [frame.hidden, boxing.ariaPressed] = [true, "false"];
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
    fill(tip, tooltip(mark));
    tip.style.left = `${Math.max(0, Math.min(x + 12, size.width - tip.offsetWidth))}px`;
    tip.style.top = `${y + 20 + tip.offsetHeight > size.height ? y - 10 - tip.offsetHeight : y + 20}px`;
  }

  function box([x0, y0, x1, y1], done) {
    const [left, right, top, bottom] = [Math.min(x0, x1), Math.max(x0, x1), Math.min(y0, y1), Math.max(y0, y1)];
    Object.assign(frame.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
    frame.hidden = done || !onbox;
    if (!done || !onbox) return;
    boxing.ariaPressed = "false";
    const at = scene.states ? (axis, pixel) => offset(axis, pixel) + [camera.x, camera.y][axis] : valueAt;
    onbox([at(0, left), at(1, bottom), at(0, right), at(1, top), ...(turned ? [camera.yaw, camera.pitch] : [])].map((end) => +end.toPrecision(6)));
  }

  gestures(canvas, {
    pan, zoom, hover, box, drag: turned ? turn : pan, isBoxing: () => boxing.ariaPressed === "true",
    tap, escape, enter: (x, y) => onpick(markAt(x, y, Infinity)), reset: () => move(HOME),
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

  function within(text) {
    const [left, bottom, right, top, yaw, pitch] = text.split("_").map(Number), marks = [];
    let [places, step, up] = [scene.positions, 2, 1];
    if (scene.states) { // a box is a part of the view, so the cloud is seen again as it was, with one pixel for a unit
      [places, step, up] = [new Float32Array(screen.length), 3, -1];
      project(fit.points, turned, { x: 0, y: 0, zoom: 1, yaw, pitch }, [1, 1], [0, 0], places);
    }
    for (let mark = 0; mark < scene.colouring.codes.length; mark++) {
      const x = places[step * mark], y = up * places[step * mark + 1];
      if (x >= left && x <= right && y >= bottom && y <= top) marks.push(mark);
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
    button("Save picture", () => saveCanvas(scene.file ?? name, canvas, caption(), scene.colouring.keys)));
  const element = h("div", { class: "scatter" }, h("div", { class: "stage" }, canvas, h("div", { class: "cross" }), frame, tip), legend, tools);
  // Where things are drawn, in pixels of the canvas, for scripts that drive the page.
  canvas.drawn = { place: (mark) => [screen[3 * mark], screen[3 * mark + 1]], labels: () => labels, pressable: () => pressable };
  return { element, set, within, framing };
}
