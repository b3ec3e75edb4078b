// Mouse, touch and keys on a canvas, as drags, zooms, taps and boxes.

const SLOP = 6; // pixels that a tap may wander
const STEP = 40;

export function gestures(canvas, on) {
  const pointers = new Map();
  let start, moved, boxing, touched;
  const place = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const pinch = () => {
    const [[ax, ay], [bx, by]] = pointers.values();
    return { x: (ax + bx) / 2, y: (ay + by) / 2, width: Math.hypot(ax - bx, ay - by) || 1 };
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, (start = place(event)));
    [moved, touched] = [pointers.size > 1, event.pointerType === "touch"];
    boxing = pointers.size === 1 && (event.shiftKey || on.isBoxing());
  });

  canvas.addEventListener("pointermove", (event) => {
    const [x, y] = place(event), last = pointers.get(event.pointerId);
    if (!last) return on.hover(x, y);
    moved ||= Math.hypot(x - start[0], y - start[1]) > SLOP;
    if (!moved) return;
    const before = pointers.size > 1 && pinch();
    pointers.set(event.pointerId, [x, y]);
    if (before) {
      const after = pinch();
      on.pan(after.x - before.x, after.y - before.y);
      on.zoom(after.width / before.width, after.x, after.y);
    } else if (boxing) on.box([...start, x, y], false);
    else (event.ctrlKey || event.metaKey ? on.pan : on.drag)(x - last[0], y - last[1]);
  });

  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && moved && boxing) on.box([...start, ...place(event)], true);
  });
  // Not on pointerup: a tap's click comes after that, and would land on whatever the answer had moved under the finger.
  canvas.addEventListener("click", (event) => !moved && on.tap(...(start ?? place(event)), touched));
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => on.hover(NaN, NaN));

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    on.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)), ...place(event));
  }, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    const middle = [canvas.clientWidth / 2, canvas.clientHeight / 2], move = event.shiftKey ? on.pan : on.drag;
    const action = {
      ArrowLeft: () => move(STEP, 0), ArrowRight: () => move(-STEP, 0),
      ArrowUp: () => move(0, STEP), ArrowDown: () => move(0, -STEP),
      "+": () => on.zoom(1.4, ...middle), "=": () => on.zoom(1.4, ...middle), "-": () => on.zoom(1 / 1.4, ...middle),
      0: on.reset, Enter: () => on.enter(...middle),
      Escape: () => {
        on.escape(boxing && pointers.size > 0);
        pointers.clear();
      },
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
