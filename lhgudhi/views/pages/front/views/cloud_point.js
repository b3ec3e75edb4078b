// Why a point is in its stratum: one sentence, its link at the size and scale that decided, and the bars that mattered.

import { barcode } from "lh/barcode.js";
import { inked } from "lh/colours.js";
import { button, counted, figure, fill, h, svg } from "lh/dom.js";
import { drawing } from "lh/drawing.js";
import { shapeOf } from "lh/views/cloud_strata.js";

const INNER = { cone: 0.4, shell: 0.75 }, MOST_DRAWN = 140, REACH = 2; // radii within which a link may speak for a singular point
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

// What the link is, and what kind of point has such a link. A sample may hide a branch or a loop, so counts are bounds.
function reading(counts) {
  const [, splits = 0, loops = 0, ...higher] = Array.from(counts, (count) => count ?? 0), voids = higher.reduce((a, b) => a + b, 0);
  const seen = [splits && spelled(splits + 1, "piece"), loops && spelled(loops, "loop"), voids && spelled(voids, "void")].filter(Boolean);
  if (!seen.length) return ["no lasting loop or gap", "the shape ends here", "boundary"];
  if (splits + loops + voids === 1) return [seen[0], `it lies inside a ${shapeOf(counts.findIndex((count, degree) => degree && count))}`, "regular"];
  const meaning = voids ? "several parts meet here"
    : !loops ? `at least ${NUMBERS[splits + 1] ?? splits + 1} branches meet here`
    : splits ? (loops > splits ? `${spelled(splits + 1, "sheet")} touch at this point` : "a curve or an edge meets a sheet here")
    : loops === 3 ? "two sheets cross here" : "sheets meet or cross here";
  return [seen.join(" and "), meaning, "singular"];
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);

// A label is agreed among neighbours, so one link may say otherwise. Then the sentence says both.
function sentence(counts, kind, part, parts) {
  const [seen, meaning, suggests] = reading(counts), touched = (part.touches ?? []).map((label) => parts.get(label).name);
  if (kind === "undetermined") return `${capital(seen)}, but the links around it do not agree on a shape, so it is left undetermined.`;
  if (kind === suggests && (kind !== "regular" || counts[part.dimension])) return `${capital(seen)}: ${meaning}.`;
  const verdict = kind !== "singular" ? `The links around it place it ${kind === "boundary" ? "on the edge of" : "inside"} ${part.name}`
    : touched.length > 1 ? `It lies where ${new Intl.ListFormat("en").format(touched)} meet` : "The links around it mark it as singular";
  return `${verdict}, though its own link has ${seen}.`;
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

  // The rows between two distances from this one, each with its distance.
  function between(row, inner, outer) {
    const found = [];
    for (let other = 0; other < coordinates.length / width; other++) {
      let square = 0;
      for (let axis = 0; axis < width; axis++) square += (coordinates[other * width + axis] - coordinates[row * width + axis]) ** 2;
      if (square >= inner ** 2 && square <= 1.0001 * outer ** 2 && square > 0) found.push([other, Math.sqrt(square)]);
    }
    return found;
  }

  /* A singular stratum is a band, and only the links along its middle see the singularity. Of those near this row that
     do, the nearest of the commonest kind stands witness: [its row, its distance]. */
  function witnessOf(method, row) {
    const bySight = new Map();
    for (const near of between(row, 0, REACH * method.radii[row]).filter(([other]) => method.labels[other] === method.labels[row]).sort((a, b) => a[1] - b[1])) {
      const [seen, , suggests] = reading(evidence(method, near[0]).counts);
      if (suggests === "singular") (bySight.get(seen) ?? bySight.set(seen, []).get(seen)).push(near);
    }
    return [...bySight.values()].sort((a, b) => b.length - a.length)[0]?.[0];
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

  // Returns the link that is shown: its `centre`, its `radius` and the rows `around`.
  function show(method, parts, picked) {
    const part = parts.get(method.labels[picked]), kind = method.kindNames[method.kinds[picked]], [seen, , suggests] = reading(evidence(method, picked).counts);
    const [row, gap] = (kind === "singular" && suggests !== kind && method.isEuclidean && witnessOf(method, picked)) || [picked];
    const { own, counts, epsilon } = evidence(method, row), name = `point ${app.names[row]}`, radius = method.radii[row];
    const around = method.isEuclidean ? between(row, INNER[method.link] * radius, radius).map(([other]) => other) : [];
    const step = Math.ceil(around.length / MOST_DRAWN), drawn = around.filter((_, at) => at % step === 0), isCone = method.link === "cone";
    const met = [...new Set(drawn.map((other) => parts.get(method.labels[other])))];
    const said = sentence(counts, kind, part, parts);
    fill(text, row === picked ? said : said.replace(":", " close by:").replace(" here", " there").replace("at this point", "there"));
    fill(facts, `${capital(part.name)}${kind === "boundary" ? ", on its boundary" : ""}; confidence ${figure(method.confidence[picked], 2)}.`,
      row !== picked && [` Its own link has ${seen}. Shown is that of `, button(name, () => app.select(row), { class: "word" }), `, ${figure(gap, 2)} away.`]);
    fill(note, `The directions to ${step > 1 ? `${drawn.length} of ` : ""}its ${counted(around.length, "neighbour")} out to ${figure(radius, 3)}`,
      isCone && `, joined within ${figure(epsilon, 3)}°`, ".", width > 3 && " On their own three principal axes.", method.isSmoothed && " The bars were read after smoothing.");
    picture.element.hidden = note.hidden = !around.length;
    [turning.hidden, code.element.hidden] = [width < 3, !own];
    const directions = drawn.map((other) => unit([...offset(row, other), ...(width < 2 ? [0] : [])])), colours = drawn.map((other) => parts.get(method.labels[other]).colour);
    redraw = () => picture.show((room) => paintLink(directions, colours, isCone ? (epsilon * Math.PI) / 180 : 0, room),
      `link of ${name}`, `The link of ${name}. ${said} ${note.textContent}`, met.map(({ colour, name: title }) => [colour, title]));
    redraw();
    if (own) code.show({ name, bars: own, degrees: method.width, low: method.window[0], high: method.window[1], unit: method.unit, epsilon, matters: (bar) => bar.isLong });
    return { centre: row, radius: around.length && radius, around };
  }
  picture.element.firstChild.after(note);
  return { element: h("div", { class: "why" }, text, facts, picture.element, code.element), show };
}
