"""As much of Playwright's page as `Participant` needs, over a stock browser's own WebDriver commands.

Playwright drives only its own patched Firefox and WebKit reliably.
"""

import time
from types import SimpleNamespace

PATIENCE_SECONDS = 30


class DriverError(Exception):
    pass


class Locator:
    def __init__(self, elements):
        self.elements = elements

    def count(self):
        return len(self.elements)

    def nth(self, place):
        return Locator([self.elements[place]])

    def all(self):
        return [Locator([element]) for element in self.elements]

    def click(self):
        self.elements[0].click()

    def fill(self, text):
        self.elements[0].send_keys(text)


class DrivenPage:
    """A browser adds `goto`, `add_init_script`, `_execute`, which raises DriverError, and `_find`."""

    @property
    def context(self):
        return self

    def evaluate(self, expression, arg=None):
        call = "typeof value === 'function' ? value(arguments[0]) : value"
        return self._execute(f"const value = ({expression}); return {call};", arg)

    def wait_for_function(self, expression, arg=None, timeout=1000 * PATIENCE_SECONDS):
        deadline, problem = time.monotonic() + timeout / 1000, None
        while time.monotonic() < deadline:
            try:
                if value := self.evaluate(expression, arg):
                    return SimpleNamespace(json_value=lambda: value)
            except DriverError as error:
                # A script fails if its page is unloaded meanwhile.
                problem = error
            time.sleep(0.1)
        raise TimeoutError(f"{expression} on a page that says: {self.inner_text('body')}") from problem

    def locator(self, selector):
        return Locator(self._find("css selector", selector))

    def get_by_role(self, role, name, exact):
        return Locator(self._find("xpath", f"//{role}[. = '{name}']"))

    def click(self, selector):
        self.locator(selector).click()

    check = click

    def fill(self, selector, text):
        self.locator(selector).fill(text)

    def get_attribute(self, selector, name):
        return self._read(selector, f"getAttribute('{name}')")

    def inner_text(self, selector):
        return self._read(selector, "innerText")

    def _read(self, selector, member):
        assert self.locator(selector).count(), f"There is no {selector}."
        return self.evaluate(f"(selector) => document.querySelector(selector).{member}", selector)
