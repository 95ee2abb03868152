"""Seeded random rule procedures, shaped like those that people draw."""

from random import Random

WORDS = "you roll a check against the wound and healing damage ends your turn while an ally holds on initiative".split()
LABELS = [["Continue"], ["Yes", "No"], ["Hit", "Graze", "Miss"], ["Attack", "Take cover", "Cast a spell", "Run away"]]


def procedure(seed, boxes, characters, loops=0.12, groups=0, rejoining=1):
    """Every box is reached from an earlier one. Some spare ways rejoin further on, or now and then go back."""
    random = Random(seed)
    kinds = random.choices([0, 1, 2, 3, 4], [3, 6, 9, 1, 0.6], k=boxes)
    targets, waiting = [[] for _ in kinds], []
    for box in range(boxes):
        if box:
            if not waiting:
                kinds[box - 1] += 1
                waiting.append(box - 1)
            targets[waiting.pop(-random.randint(1, min(3, len(waiting))))].append(box)
        waiting += [box] * kinds[box]
    for box in waiting:
        backward = random.random() < loops or box == boxes - 1
        near = range(max(0, box - 8), box) if backward else range(box + 1, min(boxes, box + 7))
        if rejoining < 1 and random.random() > rejoining:
            continue
        if spare := [each for each in near if each not in targets[box]]:
            targets[box].append(random.choice(spare))
    weights = [random.uniform(0.35, 1.65) for _ in kinds]
    room = characters - sum(len("".join(LABELS[len(ways) - 1])) for ways in targets if ways[1:])
    passages = []
    for box, ways in enumerate(targets):
        text = f"Box{box}x"
        while len(longer := f"{text} {random.choice(WORDS)}") < room * weights[box] / sum(weights):
            text = longer
        links = "".join(f"\n[[{label}->P{to}]]" for label, to in zip(LABELS[len(ways) - 1], ways, strict=False))
        tags = ["end"] * (not ways) + [f"Phase{box * groups // boxes}"] * bool(groups)
        passages.append(f":: P{box} [{' '.join(tags)}]\n{text}{'?' if ways[1:] else '.'}{links}\n")
    return ':: StoryData\n{"start": "P0"}\n' + "".join(passages)
