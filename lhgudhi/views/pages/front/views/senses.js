// The uses of a word in the plane, its senses, and their sentences.

import { byKind, kindColour, swatch } from "lh/colours.js";
import { button, counted, figure, fill, h, joined, menu } from "lh/dom.js";
import { beside } from "lh/layout.js";
import { scatter } from "lh/scatter.js";
import { frameTable, table } from "lh/table.js";

const percent = (share) => `${Math.round(100 * share)}%`;
// A use's text is its parts before, at and after the word.
const marked = ([before, word, after]) => h("bdi", null, before, word && h("mark", null, word), after);

export default function (root, { words, shifts }, app) {
  const choice = menu("Word", Object.fromEntries(app.names.map((name, row) => [row, name])), (row) => app.select(Number(row)));
  const cleared = { sense: null, use: null, "uses-box": null };
  const nameOf = () => app.names[Math.max(0, app.row)];
  let word, listed;
  const plot = scatter(app, {
    name: "uses", key: "uses-camera", tooltip: (use) => marked(word.texts[use]),
    caption: () => `${counted(word.labels.length, "use")} of ${nameOf()}, of ${figure(word.count)} in all, coloured by sense. Only nearness means something.`,
    onpick: (use) => app.go({ use: use < 0 ? null : use }),
    onbox: (box) => app.go({ ...cleared, "uses-box": box.join("_") }),
  });
  const columns = { use: (use) => use, sense: (use) => word.senses[word.labels[use]].name, text: (use) => word.texts[use].join("") };
  if (words[0].groups) columns.group = (use) => word.groups[use];
  const uses = table({ name: "uses", columns, noun: "use", elements: { text: (use) => marked(word.texts[use]) }, onpick: (use) => app.go({ use }) });
  const chosen = h("div"), senses = h("div"), heading = h("div", { class: "tools" }), shares = h("div");
  const layout = beside(plot.element, [chosen, senses], () => app.go({ use: null }), [shares, heading, uses.element]);
  root.append(h("div", { class: "tools", hidden: words.length < 2 }, choice.element), layout.element);
  if (shifts) root.append(h("h2", null, "Words by their shift between the groups, with its 95% interval and p-value"), frameTable("shifts", shifts));

  function describe({ name, size, share, examples, words: telling, bar }, number) {
    const lasts = Number.isFinite(bar[1]) ? `joins a larger sense at ${figure(bar[1], 2)}` : "the oldest bar";
    return [
      h("h3", null, swatch(kindColour(number)), button(h("bdi", null, name), () => app.go({ ...cleared, sense: number }), { class: "word" })),
      h("p", { class: "note" }, `${counted(size, "use")} (${percent(share)}); ${lasts}. `, telling.length > 3 && ["Also: ", joined(telling.slice(3))]),
      examples.slice(0, 1).map((text) => h("p", null, h("q", null, marked(word.texts.find((parts) => parts.join("") === text))))),
    ];
  }

  function showWord(row) {
    word = words[row];
    word.colouring ??= byKind(word.labels, word.senses.map((sense) => sense.name));
    const title = h("h2", null, h("bdi", null, app.names[row]), `: ${counted(word.senses.length, "sense")}`);
    const cut = h("p", { class: "note" }, `Groups of uses count as senses if the gap between them is over ${figure(word.scale, 2)}, the cut; a higher --scale gives fewer.`);
    fill(senses, title, word.unsure && h("p", { class: "note" }, "The uses are too few to be sure of this number."), word.senses.map(describe), cut);
    fill(shares, word.shares && [h("h2", null, "Each sense's share of each group"), frameTable(`shares of ${app.names[row]}`, word.shares)]);
  }

  function update(state) {
    const row = Math.max(0, app.row), box = state["uses-box"];
    choice.show(String(row));
    if (word !== words[row]) showWord(row);
    plot.set({ positions: word.positions, colouring: word.colouring, file: `uses of ${nameOf()}` });
    const all = Array.from(word.labels.keys()), named = word.senses[state.sense];
    const rows = box ? plot.within(box) : all.filter((use) => !named || word.labels[use] === Number(state.sense));
    if (listed !== (listed = `${row} ${box} ${state.sense}`)) uses.show(rows, `uses of ${nameOf()}${box ? " in a box" : named ? ` as ${named.name}` : ""}`);
    const whole = word.count > all.length ? `A sample of ${figure(all.length)} of ${counted(word.count, "use")}` : "All uses";
    const title = box ? "The uses in the box" : named ? ["The uses of ", h("bdi", null, named.name)] : whole;
    fill(heading, h("h2", null, title), (box || named) && button("Show all", () => app.go(cleared)));
    const text = word.texts[state.use];
    fill(chosen, text !== undefined && [h("h2", null, `Use ${state.use}: `, h("bdi", null, columns.sense(state.use))), h("p", null, marked(text))]);
    layout.show(text !== undefined);
    plot.set({ selected: text !== undefined ? [Number(state.use)] : box || named ? rows : [] });
  }
  return { update, found: () => ({ ...cleared, "uses-camera": null }) };
}
