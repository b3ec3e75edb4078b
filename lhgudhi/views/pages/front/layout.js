// A picture or a table, and beside it the answer to what is picked there.

import { button, h } from "lh/dom.js";

const narrow = matchMedia("(max-width: 800px)");

/* The answer stays in sight without a scroll, which would move other controls under the pointer. On a phone it is a
   sheet over the foot of the screen, which `close` takes away. `below` goes under `main`, and on a phone under a closed
   answer too. Call `show(isOpen)` whenever the answer changes. */
export function beside(main, answer, close, below = []) {
  const aside = h("aside", null, button("Close", close, { class: "close", "aria-label": "Close the answer" }), h("div", { "aria-live": "polite" }, answer));
  function show(isOpen) {
    aside.classList.toggle("open", isOpen);
    aside.scrollTop = 0;
    // What a search has marked must not lie under the sheet.
    const picture = aside.parentElement.querySelector(".stage");
    if (picture && document.activeElement.matches(".search input")) uncover(picture, picture.getBoundingClientRect().bottom);
  }
  return { element: h("div", { class: "beside" }, h("div", null, main), aside, h("div", null, below)), show };
}

// If a sheet covers this height of the screen, the picture moves out from under the sheet.
export function uncover(picture, height) {
  const sheet = picture.closest(".beside")?.querySelector("aside.open");
  if (narrow.matches && sheet && sheet.getBoundingClientRect().top < height + 20) picture.scrollIntoView({ block: "start" });
}
