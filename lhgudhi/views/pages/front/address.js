// The view lives in the address, so that it can be shared, reloaded, and walked with Back and Forward.

const MOST_WRITES = 50, PERIOD = 30_000, LATER = 1000; // Safari refuses more than 100 in that many milliseconds
const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const listeners = [];
let state = read(), writes = [], postponed;

function write(method) {
  clearTimeout(postponed);
  postponed = null;
  writes.push(performance.now());
  try {
    history[method](null, "", `#${new URLSearchParams(state)}`);
  } catch {
    // A notebook's frame has no address of its own.
  }
}

// A null value removes its key. With `replace`, the step leaves no entry in the history.
function go(changes, { replace = false } = {}) {
  const entries = Object.entries({ ...state, ...changes }).filter(([, value]) => value != null && value !== "");
  const next = new URLSearchParams(entries), isStep = !replace && String(next) !== String(new URLSearchParams(state));
  if (isStep && postponed) write("replaceState");
  state = Object.fromEntries(next);
  writes = writes.filter((time) => time > performance.now() - PERIOD);
  if (isStep) write("pushState");
  else if (writes.length < MOST_WRITES) write("replaceState");
  else postponed ??= setTimeout(() => write("replaceState"), LATER);
  listeners.forEach((listener) => listener(state));
}

addEventListener("popstate", () => {
  state = read();
  listeners.forEach((listener) => listener(state));
});

export const route = { go, listen: (listener) => listeners.push(listener), get state() { return state; } };
