"""As much of Playwright's page as `Participant` needs for the demo, over Marionette.

Playwright drives only its own patched Firefox reliably.
"""

import json
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

from marionette_driver import By, Wait
from marionette_driver.addons import Addons
from marionette_driver.errors import JavascriptException

PATIENCE_SECONDS = 30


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


class FirefoxPage:
    def __init__(self, driver, folder):
        self.driver, self.folder, self.context = driver, folder, self
        driver.timeout.implicit = PATIENCE_SECONDS
        self.goto = driver.navigate

    def add_init_script(self, script):
        """An extension is Marionette's only way to run a script ahead of a page's own."""
        injected = {
            "matches": ["http://127.0.0.1/*"],
            "js": ["s.js"],
            "run_at": "document_start",
            "world": "MAIN",
        }
        manifest = {"manifest_version": 2, "name": "init", "version": "1", "content_scripts": [injected]}
        extension = Path(mkdtemp(dir=self.folder))
        (extension / "manifest.json").write_text(json.dumps(manifest))
        (extension / "s.js").write_text(script)
        Addons(self.driver).install(str(extension), temp=True)

    def evaluate(self, expression, arg=None):
        script = (
            f"const value = ({expression}); return typeof value === 'function' ? value(arguments[0]) : value;"
        )
        return self.driver.execute_script(script, [arg], sandbox=None)

    def wait_for_function(self, expression, arg=None, timeout=1000 * PATIENCE_SECONDS):
        # A script fails if its page is unloaded meanwhile.
        waiting = Wait(self.driver, timeout / 1000, ignored_exceptions=JavascriptException)
        value = waiting.until(lambda _: self.evaluate(expression, arg))
        return SimpleNamespace(json_value=lambda: value)

    def wait_for_selector(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def locator(self, selector):
        return Locator(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def get_by_role(self, role, name, exact):
        return Locator(self.driver.find_elements(By.XPATH, f"//{role}[. = '{name}']"))

    def click(self, selector):
        self.wait_for_selector(selector).click()

    check = click

    def get_attribute(self, selector, name):
        return self.wait_for_selector(selector).get_attribute(name)

    def inner_text(self, selector):
        return self.wait_for_selector(selector).text
