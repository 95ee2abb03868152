"""A story playing in real SugarCube, or in the record of when it did.

With FLOWRUN_SUGARCUBE naming a format.js, the story runs, and with FLOWRUN_RECORD set too, all that a test does and sees
is written down. With no format.js, a test is held to that record, which must be of the same script, story and actions.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

from flowrun.bundled import TEMPLATES
from flowrun.story.script import script_constants

FORMAT = os.environ.get("FLOWRUN_SUGARCUBE") and Path(os.environ["FLOWRUN_SUGARCUBE"]).resolve()
RECORD = Path(__file__).with_name("page") / "exported/recorded.json"
AGAIN = "Record again, as tests/sugarcube.py says."


def fingerprint(text):
    return sha256(text.encode()).hexdigest()[:16]


def edition():
    """Of the script's sources, since a minifier's output may differ with its version."""
    sources = [*sorted((TEMPLATES / "twine").glob("*.js")), TEMPLATES / "built/dice.js"]
    return fingerprint(script_constants() + "".join(path.read_text(encoding="utf-8") for path in sources))


def read_record():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def write_record(tests):
    """What was recorded of other tests stays, if it is of the same script."""
    record = read_record()
    tests = (record["tests"] if record["edition"] == edition() else {}) | tests
    lines = ",\n".join(f"{json.dumps(name)}:{json.dumps(tests[name], separators=(',', ':'))}" for name in sorted(tests))
    RECORD.write_text(f'{{"edition":"{edition()}","tests":{{\n{lines}\n}}}}\n', encoding="utf-8")


class Browser:
    """Does each action in a page, and keeps it with its result."""

    def __init__(self, open_page):
        self.open_page, self.actions = open_page, []

    def __call__(self, action, given):
        result = getattr(self, action)(given)
        self.actions.append([action, fingerprint(given) if action == "open" else given, result])
        return result

    def open(self, story):
        self.page = self.open_page(story)
        self.page.wait_for_selector("html:not([data-init]) .passage", state="attached")

    def answer(self, given):
        if isinstance(given, str):
            self.page.locator("#passages").get_by_text(given, exact=True).click()
        else:
            field = self.page.locator(f"#passages input[type={'text' if isinstance(given, list) else 'number'}]")
            field.fill(str(given).strip("[]"))
            field.press("Enter")

    def wait_for(self, passage):
        is_there = "SugarCube.State.passage === name && SugarCube.Engine.isIdle()"
        self.page.wait_for_function(f"(name) => {is_there} && !document.querySelector('.passage-in')", arg=passage)

    def text_of(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def evaluate(self, code):
        return json.loads(self.page.evaluate(f"async () => JSON.stringify(await ({code}) ?? null)"))


class Recording:
    """Gives the result that each action had."""

    def __init__(self, test):
        record = read_record()
        assert record["edition"] == edition(), f"The script has changed. {AGAIN}"
        self.actions = record["tests"].get(test, [])

    def __call__(self, action, given):
        *done, result = self.actions.pop(0) if self.actions else [None]
        assert done == [action, fingerprint(given) if action == "open" else given], f"The test has changed. {AGAIN}"
        return result


class Twine:
    def __init__(self, do):
        self.do = do

    def answer(self, *answers):
        """A number or a list of faces is typed. Text is the label of a button or a link."""
        for answer in answers:
            self.do("answer", answer)
        return self

    def wait_for(self, passage):
        self.do("wait_for", passage)

    def text_of(self, selector):
        return "".join(self.do("text_of", selector))

    def evaluate(self, code):
        return self.do("evaluate", code)

    @property
    def text(self):
        return " ".join(self.text_of("#passages").split())

    @property
    def variables(self):
        return self.evaluate("SugarCube.State.variables")

    @property
    def errors(self):
        return self.do("text_of", ".error")
