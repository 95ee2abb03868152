"""Games for the benchmark of odds. Each is written twice, from its rules: as a flow, and in PRISM's language for Storm.

Storm's are merged by hand, with one move for each result of a whole turn, which favours it.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

DUEL = """
:: Start
<<ask "$n" 1 1000 "Hit points" once>><<set $hero to $n, $ogre to $n>><<goto "Hero">>
:: Hero
<<roll "$attack" "1d20" "Attack">><<oneof>>
<<when $attack is 20>><<roll "$damage" "2d8+3" "Damage">><<set $ogre -= $damage>><<goto "Ogre">>
<<when $attack gte 9 and $attack lt 20>><<roll "$damage" "1d8+3" "Damage">><<set $ogre -= $damage>><<goto "Ogre">>
<<when $attack lt 9>><<goto "Ogre">>
<</oneof>>
:: Ogre
<<if $ogre lte 0>><<goto "Won">><<else>><<roll "$attack" "1d20" "Attack">><<oneof>>
<<when $attack is 20>><<roll "$damage" "4d6+4" "Damage">><<set $hero -= $damage>><<goto "Round ends">>
<<when $attack gte 13 and $attack lt 20>><<roll "$damage" "2d6+4" "Damage">><<set $hero -= $damage>><<goto "Round ends">>
<<when $attack lt 13>><<goto "Round ends">>
<</oneof>><</if>>
:: Round ends
<<if $hero lte 0>><<goto "Lost">><<else>><<goto "Hero">><</if>>
"""
WALK = """
:: Start
<<ask "$n" 2 5000 "Full hit points">><<set $hp to Math.floor($n / 2)>>[[Round]]
:: Round
<<roll "$luck" "1d20" "Luck">><<if $luck gte 11>>[[Heal]]<<else>>[[Hurt]]<</if>>
:: Heal
<<roll "$amount" "1d4" "Healing">><<set $hp += $amount>><<if $hp gte $n>>[[Won]]<<else>>[[Round]]<</if>>
:: Hurt
<<roll "$amount" "1d6" "Damage">><<set $hp -= $amount>><<if $hp lte 0>>[[Lost]]<<else>>[[Round]]<</if>>
"""
ARMIES = """
:: Start
<<ask "$n" 1 200 "Armies" once>><<set $att to $n, $def to $n>><<goto "Round">>
:: Round
<<if $def is 0>><<goto "Won">><<elseif $att is 0>><<goto "Lost">><<else>><<goto "Throw">><</if>>
:: Throw
<<set _a to random(1, 6)>><<set _b to $att gte 2 ? random(1, 6) : 0>><<set _c to $att gte 3 ? random(1, 6) : 0>>
<<set _x to random(1, 6)>><<set _y to $def gte 2 ? random(1, 6) : 0>>
<<set _top to Math.max(_a, _b, _c)>><<set _mid to _a + _b + _c - _top - Math.min(_a, _b, _c)>>
<<set _two to $att gte 2 and $def gte 2>>
<<if _top gt Math.max(_x, _y)>><<set $def-->><<else>><<set $att-->><</if>>
<<if _two>><<if _mid gt Math.min(_x, _y)>><<set $def-->><<else>><<set $att-->><</if>><</if>>
<<goto "Round">>
"""
SECOND_WIND = """
:: Start
<<ask "$n" 1 300 "Hit points" once>><<set $hero to $n, $ogre to 2 * $n + 3, $wind to true>>[[Hero]]
:: Hero
<<roll "$attack" "1d20" "Attack">>
<<if $attack gte 6>><<roll "$damage" `$attack is 20 ? "4d6+3" : "2d6+3"` "Damage">><<set $ogre -= $damage>><</if>>
<<if $ogre lte 0>>[[Won]]<<else>>[[Bonus]]<</if>>
:: Bonus
<<if $wind>>[[Second Wind]]<</if>> [[End turn->Ogre]]
:: Second Wind
<<roll "$heal" "1d10+3" "Healing">><<set $hero to Math.min($n, $hero + $heal), $wind to false>>[[Ogre]]
:: Ogre
<<roll "$attack" "1d20" "Attack">>
<<if $attack gte 12>><<roll "$damage" `$attack is 20 ? "4d8+4" : "2d8+4"` "Damage">><<set $hero -= $damage>><</if>>
<<if $hero lte 0>>[[Lost]]<<else>>[[Hero]]<</if>>
"""
# Three counts at once: the march wears you down, and a long one runs out of water.
MARCH = """
:: Start
<<ask "$n" 1 300 "Leagues" once>><<set $far to $n, $water to $n, $health to Math.ceil($n / 3)>>[[Day]]
:: Day
<<roll "$pace" "2d4" "Pace">><<set $far -= $pace>><<if $far lte 0>>[[Won]]<<else>>[[Night]]<</if>>
:: Night
<<roll "$thirst" "1d10" "Thirst">><<set $health -= Math.max($thirst - $water, 0), $water to Math.max($water - $thirst, 0)>>
<<if $health lte 0>>[[Lost]]<<else>>[[Day]]<</if>>
"""
# Both sides heal, so that nearly all states are in one loop.
TROLLS = """
:: Start
<<ask "$n" 1 300 "Hit points" once>><<set $ours to $n, $theirs to $n>>[[We strike]]
:: We strike
<<roll "$blow" "1d12" "Blow">><<set $theirs to Math.min($theirs + 3 - $blow, $n)>>
<<if $theirs lte 0>>[[Won]]<<else>>[[They strike]]<</if>>
:: They strike
<<roll "$blow" "2d6" "Blow">><<set $ours to Math.min($ours + 4 - $blow, $n)>>
<<if $ours lte 0>>[[Lost]]<<else>>[[We strike]]<</if>>
"""


def dice(count, sides, bonus=0, chance=1):
    totals = Counter(sum(faces) + bonus for faces in product(range(1, sides + 1), repeat=count))
    return Counter({total: chance * Fraction(ways, sides**count) for total, ways in totals.items()})


def blow(hits, count, sides, bonus):
    """So many faces of a d20 hit, and a 20 doubles the dice."""
    landed = dice(count, sides, bonus, Fraction(hits, 20)) + dice(2 * count, sides, bonus, Fraction(1, 20))
    return landed + Counter({0: Fraction(19 - hits, 20)})


def command(guard, chances, update):
    return f"[] {guard} -> {' + '.join(f'{chance}:{update(result)}' for result, chance in chances.items())};"


def hurt(victim, turn):
    return lambda damage: f"({victim}'=max(0,{victim}-{damage}))&(turn'={turn})"


def duel(n):
    yield f"hero:[0..{n}] init {n}; ogre:[0..{n}] init {n}; turn:[0..1];"
    yield command("turn=0 & hero>0 & ogre>0", blow(11, 1, 8, 3), hurt("ogre", 1))
    yield command("turn=1 & hero>0 & ogre>0", blow(7, 2, 6, 4), hurt("hero", 0))


def walk(n):
    changes = dice(1, 4, 0, Fraction(1, 2)) + dice(1, 6, -7, Fraction(1, 2))
    yield f"hp:[0..{n}] init {n // 2};"
    yield command(f"hp>0 & hp<{n}", changes, lambda change: f"(hp'=max(0,min({n},hp+({change}))))")


def armies(n):
    yield f"att:[0..{n}] init {n}; def:[0..{n}] init {n};"
    for ours, theirs in product((1, 2, 3), (1, 2)):
        losses = Counter()
        for faces in product(range(6), repeat=ours + theirs):
            pairs = zip(sorted(faces[:ours])[::-1], sorted(faces[ours:])[::-1], strict=False)
            won = [mine > other for mine, other in pairs]
            losses[won.count(False), won.count(True)] += Fraction(1, 6 ** len(faces))
        guard = f"min(att,3)={ours} & min(def,2)={theirs}"
        yield command(guard, losses, lambda lost: f"(att'=att-{lost[0]})&(def'=def-{lost[1]})")


def second_wind(n):
    yield f"hero:[0..{n}] init {n}; ogre:[0..{2 * n + 3}] init {2 * n + 3}; turn:[0..2]; wind:bool init true;"
    yield command("turn=0 & hero>0", blow(14, 2, 6, 3), hurt("ogre", 1))
    yield "[] turn=1 & ogre>0 -> (turn'=2);"
    yield command(
        "turn=1 & ogre>0 & wind", dice(1, 10, 3), lambda heal: f"(hero'=min({n},hero+{heal}))&(wind'=false)&(turn'=2)"
    )
    yield command("turn=2", blow(8, 2, 8, 4), hurt("hero", 0))


def march(n):
    yield f"far:[0..{n}] init {n}; water:[0..{n}] init {n}; health:[0..{n}] init {-(-n // 3)}; turn:[0..1];"
    yield command("turn=0 & health>0", dice(2, 4), hurt("far", 1))
    yield command(
        "turn=1 & far>0", dice(1, 10), lambda d: f"(health'=max(0,health-max({d}-water,0)))&{hurt('water', 0)(d)}"
    )


def trolls(n):
    yield f"ours:[0..{n}] init {n}; theirs:[0..{n}] init {n}; turn:[0..1];"
    yield command("turn=0 & ours>0", dice(1, 12), lambda d: f"(theirs'=max(0,min({n},theirs+3-{d})))&(turn'=1)")
    yield command("turn=1 & theirs>0", dice(2, 6), lambda d: f"(ours'=max(0,min({n},ours+4-{d})))&(turn'=0)")


# The flow, Storm's commands, and what it is to have won.
GAMES = {
    "duel": (DUEL, duel, "ogre=0"),
    "walk": (WALK, walk, "hp={n}"),
    "armies": (ARMIES, armies, "def=0"),
    "second wind": (SECOND_WIND, second_wind, "ogre=0"),
    "march": (MARCH, march, "far=0"),
    "trolls": (TROLLS, trolls, "theirs=0"),
}
