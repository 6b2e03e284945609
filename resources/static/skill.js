// A skill's page: reports that it was looked at, and copies the install command.
"use strict";

(() => {
  const SHOWN_MILLISECONDS = 1000;
  const usageAddress = document.getElementById("skill")?.dataset.post;

  /** @param {"view" | "copy"} action */
  function report(action) {
    if (!usageAddress) return;
    fetch(usageAddress, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ action }),
      keepalive: true,
    }).catch(() => undefined); // A lost count is no concern of the visitor's.
  }

  // A page that is only loaded in the background, or left at once, has not been viewed.
  const watch = setInterval(() => {
    if (document.visibilityState !== "visible") return;
    clearInterval(watch);
    report("view");
  }, SHOWN_MILLISECONDS);

  const button = document.getElementById("copy");
  const command = document.getElementById("install");
  if (!button || !command) return;
  button.hidden = false;
  button.addEventListener("click", async () => {
    report("copy");
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages on plain HTTP.
      getSelection()?.selectAllChildren(command);
      button.textContent = "Selected: copy it with the keyboard";
    }
  });
})();
