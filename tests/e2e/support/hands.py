"""Works the console in a browser."""

import contextlib

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.ui import Select, WebDriverWait

from support.accessibility import serious_violations
from support.program import TIMEOUT


class Hands:
    """Works the pages by what they say, and has axe-core look at each kind of page once."""

    def __init__(self, browser):
        self.browser = browser
        self.violations = []

    @property
    def text(self):
        return self.find("//main").text

    def find(self, path):
        return self.browser.find_element(By.XPATH, path)

    def audit(self, name):
        assert self.browser.find_elements(By.CSS_SELECTOR, "main img") == []
        overflow = self.browser.execute_script("return document.documentElement.scrollWidth - innerWidth")
        assert overflow <= 0, f"{name} is wider than the window"
        self.violations += serious_violations(self.browser)

    def leave_by(self, element):
        element.click()
        # While a page is being replaced, the driver may give an error of no particular kind.
        WebDriverWait(self.browser, TIMEOUT, 0.02, [WebDriverException]).until(staleness_of(element))

    def follow(self, label):
        self.leave_by(self.find(f'//main//a[contains(., "{label}")]'))

    def press(self, label, within="", **fields):
        """`within` is the heading of the card that has the button."""
        card = f'//*[h2[contains(., "{within}")]]' if within else ""
        button = self.find(f'//main{card}//button[normalize-space() = "{label}"]')
        for name, value in fields.items():
            field = button.find_element(By.XPATH, f'ancestor::form//*[@name = "{name}"]')
            if field.tag_name == "select":
                Select(field).select_by_visible_text(value)
            else:
                field.send_keys(value)
        self.leave_by(button)

    def open_queue(self, title):
        self.follow("Overview")
        self.leave_by(self.find(f'//ul[@class = "queues"]//a[contains(., "{title}")]'))
        self.audit(title)


@contextlib.contextmanager
def hands_on(browser):
    size = browser.get_window_size()
    browser.set_window_size(500, 900)
    try:
        yield Hands(browser)
    finally:
        browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
        browser.set_window_size(size["width"], size["height"])
