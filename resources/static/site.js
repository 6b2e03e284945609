// Gives each <pre class="copy"> a button that copies it.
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
})();
