"""axe-core, run on the page that the browser is showing."""

import contextlib
import functools

from support.program import ROOT

RUN = """
const [options, done] = arguments;
axe.run({...options, resultTypes: ["violations"], selectors: false, preload: false})
  .then((results) => done(results.violations), (error) => done(`${error}`));
"""

# Whether axe takes a link to be in running text depends on the window and the fonts. This does not.
UNMARKED_LINKS = """
const words = (element) => element.textContent.trim().length;
return [...document.querySelectorAll("main a[href]")].filter((link) => {
  const style = getComputedStyle(link);
  return !link.closest("nav") && words(link.parentElement) > words(link)
    && style.textDecorationLine === "none" && style.borderTopStyle === "none";
}).map((link) => `${location.href}: only colour marks ${link.outerHTML.slice(0, 200)}`);
"""


@functools.cache
def _source():
    file = ROOT / "tests/node/site/node_modules/axe-core/axe.min.js"
    assert file.is_file(), "run `scripts/install-node-packages tests/node/site`, as scripts/test does"
    return file.read_text()


@contextlib.contextmanager
def colour_scheme(browser, scheme):
    feature = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
    try:
        yield
    finally:
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


def _run(browser, **options):
    violations = browser.execute_async_script(RUN, options)
    assert isinstance(violations, list), violations
    return [
        f"{browser.current_url}: {violation['id']} at {violation['nodes'][0]['html'][:200]}"
        for violation in violations if violation["impact"] in ("serious", "critical")
    ]


def serious_violations(browser):
    """A line for each, in the light scheme and the dark, which differs only in its colours."""
    browser.execute_cdp_cmd("Runtime.evaluate", {"expression": _source()})
    browser.set_script_timeout(180)
    with colour_scheme(browser, "light"):
        found = _run(browser) + browser.execute_script(UNMARKED_LINKS)
    with colour_scheme(browser, "dark"):
        return found + [f"(dark) {line}" for line in _run(browser, runOnly=["color-contrast", "link-in-text-block"])]
