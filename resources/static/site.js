// Gives each <pre class="copy"> a button that copies it, and lets a saved copy's verdict lapse.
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
