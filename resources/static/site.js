// Gives each <pre class="copy"> a button that copies it, sends a form once, and lets a saved copy's verdict lapse.
"use strict";

(() => {
  const words = /** @type {HTMLElement} */ (document.currentScript).dataset;

  /** @param {Element} block */
  function addCopyButton(block) {
    const code = block.querySelector("code") ?? block;
    const button = document.createElement("button");
    button.type = "button";
    button.className = "quiet";
    button.ariaLive = "polite";
    button.textContent = words.copy ?? "";
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = words.copied ?? "";
      } catch {
        // Browsers keep the clipboard from pages on plain HTTP.
        getSelection()?.selectAllChildren(code);
        button.textContent = words.selected ?? "";
      }
    });
    block.append(button);
  }

  document.querySelectorAll("pre.copy").forEach(addCopyButton);

  // The second click of a double click would send the form again.
  const DOUBLE_CLICK_MILLISECONDS = 1500;
  let sentAt = -Infinity;
  document.addEventListener("submit", (event) => {
    if (!(event.target instanceof HTMLFormElement) || event.target.getAttribute("method") !== "post") return;
    if (event.timeStamp - sentAt < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
    else sentAt = event.timeStamp;
  });

  // A file cannot learn what has been found since, so only a warning outlasts a week.
  const VERDICT_MILLISECONDS = 7 * 24 * 3600 * 1000;
  const copiedAt = Date.parse(document.querySelector("#copied time")?.getAttribute("datetime") ?? "");
  const verdict = document.querySelector("#verdict.good");
  if (verdict && Date.now() - copiedAt > VERDICT_MILLISECONDS) {
    verdict.classList.replace("good", "unknown");
    verdict.setAttribute("data-verdict", "unknown");
    for (const part of verdict.querySelectorAll(":scope > :not(h2)")) part.toggleAttribute("hidden", part.id !== "lapsed");
  }
})();
