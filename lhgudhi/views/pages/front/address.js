// The view lives in the address, so that it can be shared, reloaded, and walked with Back and Forward.

export function address(onchange) {
  const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  let state = read();
  addEventListener("popstate", () => onchange((state = read())));

  // A null value removes its key. With `replace`, the step leaves no entry in the history.
  function go(changes, { replace = false } = {}) {
    const entries = Object.entries({ ...state, ...changes }).filter(([, value]) => value != null && value !== "");
    const next = new URLSearchParams(entries);
    const same = String(next) === String(new URLSearchParams(state));
    state = Object.fromEntries(next);
    try {
      history[replace || same ? "replaceState" : "pushState"](null, "", `#${next}`);
    } catch {
      // A notebook's frame has no address of its own.
    }
    onchange(state);
  }
  return { go, get state() { return state; } };
}
