// Why a point is in its stratum: one sentence, its link at the size and scale that decided, and the bars that mattered.

import { barcode } from "lh/barcode.js";
import { inked } from "lh/colours.js";
import { counted, figure, fill, h, svg } from "lh/dom.js";
import { drawing } from "lh/drawing.js";
import { shapeOf } from "lh/views/cloud_strata.js";

const INNER = { cone: 0.4, shell: 0.75 }, MOST_DRAWN = 140;
const NUMBERS = ["no", "one", "two", "three", "four", "five", "six"];
const spelled = (count, noun) => `${NUMBERS[count] ?? count} ${noun}${count === 1 ? "" : "s"}`;
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
const unit = (vector, length = Math.hypot(...vector) || 1) => vector.map((value) => value / length);

// Its bars, the scale at which the long ones are alive together, and how many of those each degree has.
function evidence({ bars, betti, epsilon, labels, window }, row) {
  if (!bars) return { epsilon, counts: Array.from(betti.subarray((row * betti.length) / labels.length, ((row + 1) * betti.length) / labels.length)) };
  const first = bars.starts[row], counts = [];
  const own = Array.from(bars.degrees.subarray(first, bars.starts[row + 1]), (degree, at) => {
    const [birth, death] = bars.ends.subarray(2 * (first + at));
    return Object.assign([degree, birth, death >= Math.fround(window[1]) ? Infinity : death], { isLong: degree > 0 && bars.long[first + at] > 0 });
  });
  let [low, high] = window;
  for (const [degree, birth, death] of own.filter((bar) => bar.isLong).sort((a, b) => a[1] - b[1])) {
    counts[degree] = (counts[degree] ?? 0) + 1;
    if (Math.max(low, birth) < Math.min(high, death)) [low, high] = [Math.max(low, birth), Math.min(high, death)];
  }
  return { own, counts, epsilon: (low + high) / 2 };
}

// What the link is, and what kind of point has such a link.
function reading(counts) {
  const [, splits = 0, loops = 0, ...higher] = Array.from(counts, (count) => count ?? 0), voids = higher.reduce((a, b) => a + b, 0);
  const seen = [splits && spelled(splits + 1, "piece"), loops && spelled(loops, "loop"), voids && spelled(voids, "void")].filter(Boolean);
  if (!seen.length) return ["no lasting loop or gap", "the shape ends here", "boundary"];
  if (splits + loops + voids === 1) return [seen[0], `it lies inside a ${shapeOf(counts.findIndex((count, degree) => degree && count))}`, "regular"];
  const meaning = voids ? "several parts meet here"
    : !loops ? `${NUMBERS[splits + 1] ?? splits + 1} branches meet here`
    : splits ? (loops > splits ? `${spelled(splits + 1, "sheet")} touch at this point` : "a curve or an edge meets a sheet here")
    : loops === 3 ? "two sheets cross here" : `${spelled(loops + 1, "sheet")} meet along a curve here`;
  return [seen.join(" and "), meaning, "singular"];
}

// A label is agreed among neighbours, so one link may say otherwise. Then the sentence says both.
function sentence(counts, kind, part) {
  const [seen, meaning, suggests] = reading(counts), opening = seen[0].toUpperCase() + seen.slice(1);
  if (kind === "undetermined") return `${opening}, but the links around it do not agree on a shape, so it is left undetermined.`;
  if (kind === suggests && (kind !== "regular" || counts[part.dimension])) return `${opening}: ${meaning}.`;
  const reason = kind === "singular" ? `it lies in the band of ${part.name}, which the links around it mark` : `the links around it place it ${kind === "boundary" ? "on the edge of" : "inside"} ${part.name}`;
  return `${opening} in its own link, which alone would say that ${meaning}; but ${reason}.`;
}

// The three directions in which these vectors spread most, by power iteration.
function leadingAxes(vectors, width) {
  const axes = [];
  while (axes.length < Math.min(3, width)) {
    let axis = Array.from({ length: width }, (_, at) => Math.sin(1 + at * (1 + axes.length)));
    for (let round = 0; round < 30; round++) {
      const weights = vectors.map((vector) => dot(vector, axis));
      axis = axis.map((value, at) => 1e-3 * value + vectors.reduce((sum, vector, which) => sum + weights[which] * vector[at], 0));
      axis = unit(axes.reduce((rest, other, _, __, share = dot(rest, other)) => rest.map((value, at) => value - share * other[at]), axis));
    }
    axes.push(axis);
  }
  return axes;
}

export function explanation(app, { coordinates, axes: { length: width } }) {
  const [text, facts, note] = [h("p", { class: "sentence" }), h("p", { class: "note" }), h("p", { class: "note" })];
  const turn = h("input", { type: "range", min: 0, max: 360, step: 5, value: 25, oninput: () => redraw() });
  const turning = h("label", null, "Turn", turn), picture = drawing("its directions", turning), code = barcode();
  const offset = (row, other) => Array.from({ length: width }, (_, axis) => coordinates[other * width + axis] - coordinates[row * width + axis]);
  let redraw;

  function linkOf({ radii, link }, row) {
    const rows = [], [outer, inner] = [radii[row] ** 2, (INNER[link] * radii[row]) ** 2];
    for (let other = 0; other < radii.length; other++) {
      let square = 0;
      for (let axis = 0; axis < width; axis++) square += (coordinates[other * width + axis] - coordinates[row * width + axis]) ** 2;
      if (square >= inner && square <= outer * 1.0001 && square > 0) rows.push(other);
    }
    return rows;
  }

  function paintLink(directions, colours, angle, room) {
    const height = 200, reach = height / 2 - 8, [cos, sin] = [Math.cos, Math.sin].map((of) => of((turn.value * Math.PI) / 180));
    const axes = width > 2 ? leadingAxes(directions, width) : [[1, 0], [0, 1]];
    const at = directions.map((direction) => {
      const [x, y, z] = axes.map((axis) => dot(direction, axis)), away = x * sin + y * cos;
      const [right, up, near] = width > 2 ? [x * cos - y * sin, 0.55 * away + 0.835 * z, 0.55 * z - 0.835 * away] : [x, y, 0];
      return [room / 2 + right * reach, height / 2 - up * reach, near];
    });
    const edges = directions.flatMap((a, u) => directions.slice(0, u).map((b, w) => (dot(a, b) >= Math.cos(angle) ? `M${at[u].slice(0, 2)}L${at[w].slice(0, 2)}` : "")).filter(Boolean));
    return [height,
      svg("circle", { cx: room / 2, cy: height / 2, r: reach, class: "axis", opacity: 0.3 }),
      svg("path", { class: "edges", d: edges.join(""), opacity: Math.min(0.6, 6 / Math.sqrt(edges.length + 1)) }),
      at.map(([cx, cy, near], place) => svg("circle", { cx, cy, r: 3.3 + near, fill: inked(colours[place]), class: "direction" })),
      svg("path", { class: "loop", d: `M${room / 2 - 6} ${height / 2}h12m-6 -6v12` })];
  }

  // Returns the rows of its link.
  function show(method, parts, row) {
    const part = parts.get(method.labels[row]), kind = method.kindNames[method.kinds[row]], name = `point ${app.names[row]}`;
    const { own, counts, epsilon } = evidence(method, row), around = method.isEuclidean ? linkOf(method, row) : [];
    const step = Math.ceil(around.length / MOST_DRAWN), drawn = around.filter((_, at) => at % step === 0), isCone = method.link === "cone";
    const met = [...new Set(drawn.map((other) => parts.get(method.labels[other])))];
    fill(text, sentence(counts, kind, part));
    fill(facts, `${part.name}${kind === "boundary" ? ", on its boundary" : ""}; confidence ${figure(method.confidence[row], 2)}`);
    fill(note, `The directions to ${step > 1 ? `${drawn.length} of ` : ""}its ${counted(around.length, "neighbour")} at radius ${figure(method.radii[row], 3)}`,
      isCone && `, joined within ${figure(epsilon, 3)}°`, ".", width > 3 && " On their own three principal axes.", method.isSmoothed && " The bars were read after smoothing.");
    picture.element.hidden = note.hidden = !around.length;
    [turning.hidden, code.element.hidden] = [width < 3, !own];
    const directions = drawn.map((other) => unit([...offset(row, other), ...(width < 2 ? [0] : [])])), colours = drawn.map((other) => parts.get(method.labels[other]).colour);
    redraw = () => picture.show((room) => paintLink(directions, colours, isCone ? (epsilon * Math.PI) / 180 : 0, room),
      `link of ${name}`, `The link of ${name}. ${text.textContent} ${note.textContent}`, met.map(({ colour, name: title }) => [colour, title]));
    redraw();
    if (own) code.show({ name, bars: own, degrees: method.width, low: method.window[0], high: method.window[1], unit: method.unit, epsilon, matters: (bar) => bar.isLong });
    return around;
  }
  picture.element.firstChild.after(note);
  return { element: h("div", { class: "why" }, text, facts, picture.element, code.element), show };
}
