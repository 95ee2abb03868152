"""Stories of any size, in the shapes that strain different parts of flowrun."""

import json
import re
from random import Random

from flowrun import bundled

WORDS = [
    "the",
    "blade",
    "turns",
    "and",
    "you",
    "fall",
    "while",
    "a",
    "friend",
    "calls",
    "for",
    "help",
    "across",
    "hall",
]


def story(shape, size, seed):
    random = Random(seed)
    format = "Harlowe" if shape == "harlowe" else "SugarCube"
    details = {
        "ifid": "7C1E52B0-93AF-4D16-8E0A-5B2F6D41C9E3",
        "format": format,
        "format-version": "2.37.3",
        "start": "P0",
    }
    parts = [f":: StoryTitle\n{shape}", f":: StoryData\n{json.dumps(details)}"]
    parts += [":: StoryInit\n<<set $mood to 0>>"] * (shape == "sugarcube")
    for number in range(size - 1):
        text = " ".join(random.choices(WORDS, k=60))
        parts.append(f":: P{number}\n{text}.\n{SHAPES[shape](number, size, random)}")
    return "\n\n".join([*parts, f":: P{size - 1} [end]\nIt is over.\n"])


def forges(count):
    """The first step of each copy also leads to the next."""
    twee = bundled.flows()["forge-dying"].read_text(encoding="utf-8")
    head, start, rest = twee.partition("\n:: Start\n")
    copies = []
    for number in range(count):
        suffix = f" {number + 1}" * bool(number)
        steps = re.sub(r"(?m)^(:: [^\[\n]*[^\[\s])", rf"\g<1>{suffix}", start + rest)
        steps = re.sub(r"(->[^\]]+|<<(?:include|goto) \"[^\"]+)", rf"\g<1>{suffix}", steps)
        onward = f"[[Again->Start {number + 2}]]\n" * (number + 1 < count)
        copies.append(steps.replace("[[Yes->Instant Death Next", f"{onward}[[Yes->Instant Death Next", 1))
    return head + "".join(copies)


def links(*targets):
    return "\n".join(f"[[Way {index}->P{target}]]" for index, target in enumerate(targets, 1))


def sugarcube(number, size, random):
    return (
        f"<<set $mood to random(0, 1)>>Your mood is ''$mood''.\n"
        f"<<if $mood is 1>>{links(random.randrange(size))}<<else>>Nothing stirs.<</if>>\n{links(number + 1)}"
    )


def harlowe(number, size, random):
    return (
        f"(set: $mood to (random: 0, 1))Your mood is (text-colour: red)[$mood].\n"
        f'(if: $mood is 1)[{links(random.randrange(size))}](else:)[Nothing stirs.]\n(link-goto: "On", "P{number + 1}")'
    )


SHAPES = {
    "mixed": lambda number, size, random: links(number + 1, *random.choices(range(size), k=random.randint(0, 3))),
    "chain": lambda number, size, random: links(number + 1),
    "fan": lambda number, size, random: links(size - 1) if number else links(*range(1, size)),
    "loops": lambda number, size, random: links(number + 1, *random.choices(range(number + 1), k=8)),
    "sugarcube": sugarcube,
    "harlowe": harlowe,
}
