"""Plants one fault at a time in each bundled flow, and counts how many `check` or `test` catches."""

import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from flowrun import FlowError, bundled

sys.path.append(str(Path(__file__).parent.parent))
from support import flow_of


def faults(text, random):
    places = flow_of(text).program.places
    start = text.index(":: Start")

    def swapped(found, group, new):
        return text[: found.start(group)] + new + text[found.end(group) :], text.count("\n", 0, found.start()) + 1

    for rule in re.compile(r"<<when .*?>>").finditer(text, start):
        for bound in re.compile(r"(?:is|isnot|[gl]te?) (-?\d+)").finditer(text, rule.start(), rule.end()):
            for change in -1, 1:
                yield "a bound off by one", *swapped(bound, 1, str(int(bound[1]) + change))
        for sign in re.compile(r" ([gl]te?) (?!-?\d)").finditer(text, rule.start(), rule.end()):
            yield "a bound off by one", *swapped(sign, 1, sign[1][:2] + "e" * (len(sign[1]) == 2))
    for row in re.compile(r"<<when .*\n").finditer(text, start):
        yield "a row removed", *swapped(row, 0, "")
    for link in re.compile(r'(?:->|<<goto ")(.*?)(?:\]|">>)').finditer(text, start):
        yield "a link redirected", *swapped(link, 1, random.choice([name for name in places if name != link[1]]))


def is_caught(text, walks):
    flow = flow_of(text)
    try:
        return any(flow.replay(walk)[1] for walk in walks) or not flow.check().passed()
    except FlowError:
        return True


if __name__ == "__main__":
    planted, caught = Counter(), Counter()
    for name, path in bundled.flows().items():
        walks = [walk for walk in bundled.walks_in(bundled.walks_folder(path)) if "\nwith " not in walk.read_text()]
        for kind, text, line in faults(path.read_text(encoding="utf-8"), Random(1)):
            planted[kind] += 1
            if is_caught(text, walks):
                caught[kind] += 1
            else:
                print(f"missed: {name}:{line}: {kind}")
    for kind, count in planted.items():
        print(f"{kind}: {caught[kind]} of {count}")
