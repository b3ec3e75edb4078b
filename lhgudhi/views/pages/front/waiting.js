// Asking the explorer's server, and showing what it is busy with.

import { button, figure, fill, h } from "lh/dom.js";
import { unpack } from "lh/unpack.js";

async function request(path, method) {
  const response = await fetch(`api/${path}`, { method }).catch(() => {
    throw new Error("The explorer has stopped. Start it again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// It answers in the same packing as the page's own data.
export const ask = async (path) => unpack((await request(path)).body);

const duration = (seconds) => (seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`);

// Shows a job of the server's in `element` until it is done, however often it is cancelled and started again.
export async function finished(job, element, what) {
  const text = h("span", { role: "status" }, `${what}…`), figures = h("span", { class: "note" }), bar = h("progress", { "aria-label": what });
  let method = "GET", resume;
  const action = button("Cancel", () => (resume ? resume() : (method = "DELETE")));
  fill(element, h("div", { class: "tools waiting" }, text, bar, figures, action));
  for (;;) {
    const sent = method;
    method = "GET";
    const { state, stage, done, count, left, seconds, fault } = await (await request(`job/${job}`, sent)).json();
    if (state === "done") return fill(element);
    bar.hidden = figures.hidden = state !== "running";
    if (state === "running") {
      if (text.textContent !== `${what}: ${stage}`) text.textContent = `${what}: ${stage}`;
      if (left === null) bar.removeAttribute("value");
      else bar.value = done / count;
      const estimate = left === null ? "" : `${figure(done)} of ${figure(count)}, about ${duration(left)} left in this stage; `;
      figures.textContent = `${estimate}${duration(seconds)} so far`;
      continue;
    }
    [text.textContent, action.textContent] = [fault ?? `${what}: cancelled.`, "Start again"];
    await new Promise((resolve) => (resume = resolve));
    [method, resume, action.textContent] = ["POST", null, "Cancel"];
  }
}
