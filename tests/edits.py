"""Saves that 0.1.0 made, and edits to a flow, which the terminal and the page must take alike."""

import json
from pathlib import Path

from flowrun import bundled

RELEASED = json.loads((Path(__file__).parent / "released/saves.json").read_text(encoding="utf-8"))
STORIES = json.loads((Path(__file__).parent / "released/stories.json").read_text(encoding="utf-8"))
# Where each of those opens, with what values, and the step that its story never offers.
OPENS = {
    "a list that was not asked": ("Out", {"job": "Cook"}, None),
    "a check box that opens a way": ("Out", {"brave": True}, None),
    "a prompt": ("Out", {"name": "Ann"}, None),
    "a text box before a hidden roll": ("Out", {"name": "Bo"}, None),
    "a text box that was the last step": ("Start", {"name": "Bo"}, None),
    "a hidden roll that was not made": ("Out", {"way": "up"}, None),
    "a link that was offered twice": ("Out", {}, None),
    "a link that a click shows": ("Out", {}, None),
    "a fault after an error that play passes": ("Start", {}, None),
    "a branch that the story never takes": ("Gate", {}, "Hall"),
    "a link that was replaced": ("Gate", {}, "Hall"),
    "a timed jump": ("Out", {}, None),
    "a password": ("Out", {"word": "swordfish"}, None),
    "a start midway": ("Out", {"level": 4}, None),
    "a jump": ("Out", {"level": 4}, None),
}
SRD = (bundled.FLOWS / "editions/0.1.0/srd-death-saves.twee").read_text(encoding="utf-8")
HARDER = SRD.replace("gte 10 and", "gte 13 and").replace("lte 9", "lte 12").replace("against DC 10", "against DC 13")
CHAIN = ":: Start\n[[One]]\n:: One\n[[Two]]\n:: Two\n[[Three]]\n:: Three [end]\n"
TALLY = """:: StoryInit
<<set $f to 0>>
:: StoryCaption
F $f
:: Start
[[Critical hit->Tally][$f += 2]] [[Graze->Tally][$f += 1]]
:: Tally
Failures $f [[Start]] [[End]]
:: End [end]
"""
CHECK = """:: StoryInit
<<set $dc to 10, $wins to 0>>
:: StoryCaption
DC $dc, wins $wins
:: Start
<<roll "$r" "1d20" "Check">><<if $r gte $dc>><<set $wins++>>[[Pass]]<<else>>[[Fail]]<</if>>
:: Pass
With $r. [[Start]]
:: Fail
[[Start]]
"""
PARTY = """:: StoryInit
<<set $party to [{hp: 7.5, "#": null}, {hp: 3}, {hp: 9}]>>
:: StoryCaption
<<for _who range $party>>_who.hp <</for>>
:: Start
<<for _who range $party>><<burn _who>><</for>>[[After]]
:: Widgets [widget]
<<widget "burn">><<roll "_damage" "1d6" "Damage">><<set _args[0].hp -= _damage>><</widget>>
:: After [end]
"""
ARMOUR = CHECK.replace("<<if $r gte $dc>><<set $wins++>>[[Pass]]<<else>>[[Fail]]<</if>>", '<<if $r gte $dc>><<set $wins++>><</if>><<ask "$n" 1 9 "Next">>[[Start]]')  # fmt: skip

# The flow, what is typed, the edit; and then the status, what it waits for, and words of why it cannot go on.
EDITS = {
    "a link is deleted": (TALLY, ["1"], ("[[Critical hit->Tally][$f += 2]] ", ""), "F 2", ["Start", "End"], ""),
    "a link's effect changes": (TALLY, ["1"], ("+= 2", "+= 5"), "F 2", ["Start", "End"], ""),
    "a link is reworded": (TALLY, ["1", "1"], ("Graze", "Scratch"), "F 2", ["Critical hit", "Scratch"], ""),
    "a link is added": (TALLY, ["1"], ("[[End]]", "[[End]] [[Rest->Start]]"), "F 2", ["Start", "End", "Rest"], ""),
    "a start value changes": (TALLY, ["2"], ("$f to 0", "$f to 7"), "F 1", ["Start", "End"], ""),
    "a variable is added": (TALLY, ["2"], ("0>>\n:: StoryCaption\nF", "0, $g to 4>>\n:: StoryCaption\n$g F"), "4 F 1", ["Start", "End"], ""),
    "the passage is renamed": (TALLY, ["1"], ("Tally", "Count"), "F 2", ["Start", "End"], ""),
    "a verdict would change": (CHECK, ["11"], ("$dc to 10", "$dc to 13"), "DC 13, wins 1", ["Pass"], ""),
    "a question follows a verdict": (ARMOUR, ["11"], ("$dc to 10", "$dc to 13"), "DC 13, wins 1", "Next", ""),
    "the next question is gone": (ARMOUR, ["11"], ('<<ask "$n" 1 9 "Next">>', ""), "DC 10, wins 1", ["Start"], ""),
    "an earlier question is gone": (ARMOUR, ["11"], ('<<roll "$r" "1d20" "Check">>', "<<set $r to 1>>"), "DC 10, wins 1", "Next", ""),
    "the dice no longer give that": (ARMOUR, ["11"], ("1d20", "1d6"), "DC 10, wins 1", ["Take this step again"], "no longer comes"),
    "no way on is left": (CHAIN, ["1", "1"], ("[[Two]]\n:: Two\n[[Three]]\n:: Three", "[[Four]]\n:: Four"), "", ["Go on from the start"], 'no "Two"'),
    "a loop is reworded": (PARTY, ["2", "1"], ('"Damage"', '"Burn"'), "5.5 2 9", "Burn", ""),
    "a loop's sums change": (PARTY, ["2", "1"], ("-= _damage", "-= 2 * _damage"), "5.5 2 9", ["Take this step again"], "no longer comes"),
}  # fmt: skip
