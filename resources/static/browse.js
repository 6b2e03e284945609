// Stops at four ticks. Without this script, the comparison takes the first four and says so.
"use strict";

(() => {
  const MOST_COMPARED = 4;
  /** @type {HTMLInputElement[]} */
  const boxes = Array.from(document.querySelectorAll("input[form=compare]"));

  function limit() {
    const isFull = boxes.filter((box) => box.checked).length >= MOST_COMPARED;
    for (const box of boxes) box.disabled = isFull && !box.checked;
  }

  document.addEventListener("change", limit);
  // Going back restores the ticks without a change.
  addEventListener("pageshow", limit);
})();
