// A skill's page: reports that it was looked at, and that its install command was copied.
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

  document.querySelector("#skill .copy")?.addEventListener("click", (event) => {
    if (event.target instanceof HTMLButtonElement) report("copy");
  });
})();
