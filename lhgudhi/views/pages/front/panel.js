// All about one point: its link at a scale ε, its components and loops in words, and its barcode.

import { barcode, isAlive } from "lh/barcode.js";
import { kindColour, swatch } from "lh/colours.js";
import { button, counted, figure, fill, h, shortened, svg, word } from "lh/dom.js";
import { drawing } from "lh/drawing.js";
import { graphAt, paintLink } from "lh/link.js";
import { listCell, sentence, shownList, sideParts, storedSides } from "lh/lists.js";
import { wordList } from "lh/table.js";
import { ask, finished } from "lh/waiting.js";

const STEPS = 200;

// For the `found` of a view that shows no point of the page's: the search then opens the tab that does.
export const toPoints = (app) => () => {
  const id = ["points", "point"].find((wanted) => app.data.views.some((view) => view.id === wanted));
  return id ? { view: id } : {};
};

// The point's bar in the pinch test, over those of its null.
function pinchBars({ bar, null_mean, null_95 }) {
  const picture = drawing("the pinch test"), most = Math.max(bar, null_95) || 1;
  const rows = [["Its bar", bar], ["Null, mean", null_mean], ["Null, 95%", null_95]];
  picture.show((width) => [56, rows.map(([name, degrees], at) => {
    const [y, length] = [14 + 18 * at, Math.max(1.5, ((width - 140) * degrees) / most)];
    return svg("g", null, svg("text", { y }, name), svg("text", { x: 84 + length, y }, `${figure(degrees, 3)}°`),
      svg("rect", { x: 80, y: y - 9, width: length, height: 9, fill: at ? "#9AA0A6" : kindColour(0) }));
  })]);
  return picture.element;
}

// It shows `app.row`, or else always the link `given`, whose words need not be the page's.
export function pointPanel(app, given) {
  const title = h("h2"), status = h("p", { class: "note", role: "status" });
  const slider = h("input", { type: "range", min: 0, max: STEPS, "aria-label": "ε", oninput: () => setScale(scaleAt(slider.value), true) });
  const typed = h("input", { type: "number", step: "any", "aria-label": "ε as a number", onchange: () => setScale(typed.value) });
  const turn = h("input", { type: "range", min: 0, max: 360, step: 5, value: 30, oninput: () => draw() });
  const turning = h("label", null, "Turn", turn), picture = drawing("the link", turning), bars = barcode(true);
  const [unit, presets] = [h("span"), h("span", { class: "presets" })];
  const [betti, meaning, parts, words] = [h("p", { class: "betti", "aria-live": "polite" }), h("p", { class: "note" }), h("div"), h("div")];
  const pinch = h("div");
  const body = h("div", { hidden: true },
    h("div", { class: "tools scale" }, h("label", null, "ε", typed, unit), slider, presets), betti,
    h("div", { class: "halves" }, h("div", null, picture.element, meaning), h("div", null, parts, h("h3", null, "Barcode"), bars.element, pinch)));
  const [senses, waiting] = [h("div"), h("div")], rowsByName = new Map();
  let row, link, low, epsilon, loop, trace, preparing, asked = 0;

  const scaleAt = (step) => (+step === STEPS ? link.high : low + ((link.high - low) * step) / STEPS);
  // The address says whose scale it holds, since another point has a telling scale of its own.
  const owner = () => (given ? "given" : String(row));
  const setScale = (eps, replace = false) => app.go({ eps, "eps-of": owner(), loop: null }, { replace });
  const isOwn = (state) => (state["eps-of"] ?? owner()) === owner();
  const setLoop = (number) => app.go({ loop: number + 1, "eps-of": owner(), eps: isOwn(app.state) ? app.state.eps : null }, { replace: true });

  function rowOf(name) {
    if (!rowsByName.size) app.names.forEach((text, at) => rowsByName.has(text) || rowsByName.set(text, at));
    return given ? undefined : rowsByName.get(name);
  }
  const pick = (name) => rowOf(name) !== undefined && app.select(rowOf(name));

  function named(names, most = link.radius == null ? 40 : 14) {
    const rows = names.map(rowOf);
    if (!rows.includes(undefined)) return wordList(app, rows, most);
    return h("p", { class: "words" }, names.map(word));
  }

  function draw() {
    const graph = graphAt(link, epsilon), namesOf = (places) => named(places.map((place) => link.names[place]));
    const numbers = Array.from({ length: link.degrees }, (_, degree) => link.bars.filter((bar) => bar[0] === degree && isAlive(bar, epsilon)).length);
    betti.textContent = `Local Betti numbers, from degree 0 on: ${numbers.join(" ")}. The link has ${counted(graph.size, "neighbour")} in ${counted(graph.components.length, "component")}.`;
    const paint = () => picture.show(
      (width) => paintLink(link, graph, { loop: graph.loops[loop], turn: (turn.value * Math.PI) / 180, onpick: pick }, width),
      `link of ${shortened(link.name, 40)}`,
      `The link of ${shortened(link.name, 40)} at ε = ${figure(epsilon)}${link.unit}. ${meaning.textContent}`,
      graph.components.slice(0, 12).map((places, number) => [kindColour(number), `component ${number + 1} (${places.length})`]),
    );
    const traces = graph.loops.map((_, number) => button(`Loop ${number + 1}`, () => setLoop(number), { title: "Trace it in the picture" }));
    trace = (number) => {
      loop = number < traces.length ? number : 0;
      traces.forEach((other, at) => (other.ariaPressed = at === loop));
      if (link.places) paint();
    };
    fill(parts,
      graph.size > 0 && h("h3", null, "Components"),
      graph.components.map((places, number) => h("div", { class: "part component" }, swatch(kindColour(number)), namesOf(places))),
      numbers[2] > 0 && h("h3", null, "Loops"),
      numbers[2] > graph.loops.length && h("p", { class: "note" }, "In a link this crowded they are listed at some scales only. “lhgudhi explain --epsilon” lists them at any."),
      graph.loops.map((places, number) => h("div", { class: "part cycle" }, traces[number], namesOf(places))));
    trace(loop);
    bars.show({ ...link, low, epsilon });
  }

  function showScale(state) {
    const wanted = isOwn(state) && Number.isFinite(+state.eps) ? +state.eps : link.epsilon;
    const scale = Math.max(Math.min(low, 0), Math.min(wanted, link.high)), traced = (isOwn(state) && state.loop - 1) || 0;
    status.textContent = wanted > scale ? `This link was followed only to ε = ${figure(link.high)}${link.unit}, and is shown there.`
      : wanted < scale ? `ε cannot be less than ${figure(scale)}, so the link is shown there.` : "";
    typed.value = Number(scale.toPrecision(6));
    slider.value = (STEPS * (scale - low)) / (link.high - low || 1);
    slider.ariaValueText = figure(scale) + link.unit;
    if (scale === epsilon) return traced !== loop && trace(traced);
    [epsilon, loop] = [scale, traced];
    draw();
  }

  function open(found) {
    const common = given ? NaN : found.common ?? app.data.epsilon;
    // A link without a horizon is known at every scale, so its slider can go on to the page's ε.
    const high = found.horizon === Infinity && Number.isFinite(common) ? Math.max(found.high, common) : found.high;
    [link, epsilon, loop] = [{ ...found, high }, undefined, 0];
    const first = Math.min(...[link.entries[0], link.epsilon, link.high, common].filter(Number.isFinite));
    low = first - (link.high - first || Math.abs(first)) / 30;
    if (first >= 0) low = Math.max(low, 0);
    [body.hidden, turning.hidden, picture.element.hidden, unit.textContent] = [false, link.axes !== 3, !link.places, link.unit];
    const preset = (text, scale) => Number.isFinite(scale) && button(`${text}: ${figure(scale)}${link.unit}`, () => setScale(scale));
    fill(presets, preset("Its own", link.epsilon), preset("Of the analysis", common));
    meaning.textContent = !link.places ? "This link has too many neighbours to draw."
      : link.radius == null ? `The ${app.noun}s within ε of this one, joined where they are within ε of each other. Small dots enter later.`
      : link.unit ? `The directions to the points at radius ${figure(link.radius, 3)}, joined where their angle is within ε.`
      : `A shell around the point. Its radius, ${figure(link.radius, 3)}, is the unit of ε. It holds the points within ε/4 of that radius, joined where they are within ε of each other.`;
    fill(pinch, link.pinch && [h("h3", null, "Is it a pinch?"), h("p", { class: "note" }, link.pinch.text), pinchBars(link.pinch),
      link.pinch.p_value <= 0.05 && h("div", { class: "part" }, "Apart:", named(link.pinch.part))]);
    showScale(app.state);
  }

  // A saved page knows every word's neighbours, also where it has no picture.
  function storedWords() {
    const split = app.data.views.find((view) => view.id === "split")?.data, { nearest } = app.data;
    if (split) return storedSides(app, split, row);
    if (!nearest?.sizes[row]) return null;
    const isWord = app.noun === "word";
    return [isWord && sentence(app.names[row], [listCell(app, nearest)(row)]), h("h3", null, "Its nearest neighbours"), shownList(app, nearest, row)];
  }

  function servedWords({ name, sides, senses: found, awaitsSenses }) {
    fill(words, sides.length > 0 && [sentence(name, sides), sideParts(sides.map((side) => named(side, 12)), sides.flat().length)]);
    fill(senses, found.length > 0 && [h("h3", null, "Its senses"), found.map((names, at) => h("div", { class: "part" }, `${at + 1}.`, named(names, 12)))]);
    if (!awaitsSenses) return;
    preparing ??= finished("senses", waiting, "Preparing the senses").catch((fault) => fill(waiting, fault.message) && new Promise(() => {}));
    const ticket = asked;
    preparing.then(() => ticket === asked && ask(`point/${row}`)).then((answer) => ticket === asked && servedWords(answer));
  }

  async function load() {
    const ticket = ++asked, held = given ?? app.data.points?.[row];
    [link, body.hidden] = [null, true];
    fill(words, !given && !app.served && row >= 0 && storedWords());
    fill(senses);
    fill(title, h("bdi", null, given?.name ?? (row < 0 ? "" : (app.noun === "point" ? "Point " : "") + app.names[row])));
    if (held) return open(held);
    status.textContent = row < 0 ? `Pick or find a ${app.noun} to see its link.`
      : app.served ? "Computing…"
      : app.data.faults?.[row] ?? `This file holds no picture of its link. “lhgudhi explore” draws any, and “lhgudhi analyze --word” adds one to a report.`;
    if (row < 0 || !app.served) return;
    const answer = await ask(`point/${row}`).catch((fault) => fault);
    if (ticket !== asked) return;
    if (answer instanceof Error) return (status.textContent = answer.message);
    open(answer);
    servedWords(answer);
  }

  function update(state) {
    if (row !== app.row) {
      row = app.row;
      load();
    } else if (link) showScale(state);
  }
  return { element: h("div", { class: "panel" }, title, words, senses, waiting, status, body), update };
}
