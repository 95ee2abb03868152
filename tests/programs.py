"""Seeded random stories that use the whole language. They are mostly well typed, so that play gets somewhere."""

from contextlib import suppress
from itertools import count, islice
from random import Random

from support import flow_of

from flowrun import FlowError

PLACES = ["Start", "A", "B", "End"]
# In a form, a capital letter after @ stands for a Number, Boolean, Text, List, Record, Value of any kind, Place,
# Statements, or statements In a loop.
SIMPLE = {
    "N": "0|1|2|3|-1|0.5|$n|$m|$n|$m|$pc.hp|$bag.length|_t",
    "B": "true|false|$flag|def $maybe|ndef $pc.mp",
    "T": '"a"|"b"|""|"2"|"😀é"|$word|passage()|previous()',
    "L": '[]|[1, 2]|["a", 1]|$bag|$bag|$other|$pc.kit',
    "R": "$pc|$foe|{hp: 2, kit: []}",
    "V": "null|undefined|$maybe|$pc.mp|$bag[0]|$bag[7]",
    "P": "|".join(f'"{name}"' for name in PLACES),
}
COMPOUND = {
    "N": """(@N + @N)|(@N - @N)|(@N * @N)|(@N / 2)|(@N / @N)|(@N % 3)|(@N % @N)|(-(@N))|Math.floor(@N / 2)|Math.ceil(@N)
        |Math.trunc(@N)|Math.round(@N / 2)|Math.abs(@N)|Math.sqrt(@N)|Math.min(@N, @N)|Math.max(@N, @N, @N)
        |Math.clamp(@N, @N, 2)|(@B ? @N : @N)|random(1, 2)|random(@N)|either(@N, @N)|@L.count(@V)|@L.indexOf(@V)
        |@T.length|@T.count(@T)|@T.indexOf(@T)|visited()|visited(@P, @P)|@L.push(@V)|@L.unshift(@V)|@L.pushUnique(@V, @V)|(@V - 1)""",
    "B": """(@V is @V)|(@V isnot @V)|(@V eq @V)|(@V neq @V)|(@N lt @N)|(@N lte @N)|(@N gt @N)|(@N gte @N)|(@T lt "b")
        |(@V gte @V)|(not @V)|(@B and @B)|(@B or @B)|@L.includes(@V)|@T.includes(@T)|@L.includesAny(@V, @V)
        |@L.includesAll(@L)|hasVisited(@P)""",
    "T": """(@T + @V)|@L.join("-")|@L.join()|@T.toUpperCase()|@T.toLowerCase()|(@N).toFixed(1)|@T.concat(@V)
        |@T.first()|@T.last()""",
    "L": """[@V, @V]|[@L]|@L.slice(@N)|@L.slice(0, @N)|@L.concat(@V)|Object.keys(@R)|clone(@L)|@L.delete(@V)
        |@L.deleteAll(@V, @V)|@L.deleteFirst(@V)|@L.deleteAt(0, -1)""",
    "R": '{hp: @N, kit: @L, 2: @V, "__proto__x": 1}|clone(@R)',
    "V": """@N|@N|@B|@T|@L|@R|@L[@N]|@R[@T]|@L.first()|@L.last()|@L.random()|@L.pluck()|@L.pop()|@L.shift()|either(@L, @V)
        |(@V ?? @V)|((@V) or (@V))|(@V).hp|(@V).count(1)|($flag ? @L.pluck() : @N)""",
    "P": "either(@P, @P)|(@B ? @P : @P)",
}
STATEMENTS = """words |<<= @V>> |<<= @N>> |$n $bag $pc.hp $pc.mp $maybe.x |<<set $n to (@N) % 4>>|<<set $m to Math.clamp(@N, -2, 2)>>
    |<<set $flag to @B>>|<<set $word to @T>>|<<set $maybe to @V>>|<<unset $maybe>>|<<set _t to @N>>|<<set $bag to @L>>
    |<<set $other to $bag>>|<<set $foe to @R>>|<<set $pc.hp to @N>>|<<set $foe.hp -= 1>>|<<set $m++>>|<<set $bag[@N] to @V>>
    |<<set $bag[random(1)] += @N>>|<<unset $pc.mp $bag[0]>>|<<run $bag.push(@V)>>|<<run $other.delete(@V)>>|<<set $bag.length to 1>>
    |[[On->A]] |[[Set->B][$n to random(2)]] |<<link "Go" `@P`>><</link>> |<<back>> |<<return>> |<<include "Part">>|<<show `@V` `@N`>>"""
BLOCKS = """<<if @B>>@S<</if>>|<<if @V>>@S<<elseif $n gt random(1, $m)>>@S<<else>>@S<</if>>|<<silently>>@S<</silently>>
    |<<switch @V>><<case 1 "a">>@S<<default>>@S<</switch>>|<<for _i to 0; _i lt 2; _i++>>@I<</for>>|<<for $m lt 2>><<set $m++>>@I<</for>>
    |<<for _k, _t range @L>>_k@I<</for>>|<<for _k, _v range @V>>_k _v@I<</for>>|<<capture _t, $n>>@S<</capture>>|<<hurt `@R` 1>>
    |<<for _t range 2>><<capture _t>><<link `"Take " + _t`>><<set $n to _t, _t++>><</link>><</capture>> <</for>>
    |<<linkreplace "Look">>[[B]] <<set $flag to @B>><</linkreplace>> |<<link "Again">><<set $n to @N>><<append "#a">>[[A]]<</append>><</link>> |<<down `@N`>>"""
IN_A_LOOP = "@S|@S<<if @B>><<break>><</if>>@S|<<capture $m>><<set $m to 0>><<if @B>><<continue>><</if>><</capture>>@S"
RULES = """<<ask "$n" -1 2 "N">>|<<ask "$m" 0 `@N` "M" once>>|<<pick "$word" "Word" "a" "b">>|<<pick "$maybe" "Item" `@L`>>
    |<<yesno "$flag" "Flag?">>|<<roll "$n" "2d2kh1+$m" "Roll">>|<<roll "$bag" "3d2" "Hand" faces>>|<<roll "$pc.hp" "1d3!" "HP">>
    |<<roll "$m" `@N * 60 + "d2>=2"` "Many">>|<<assert @B>>|<<usual @B>>[[Usual->B]]<</usual>>
    |<<oneof>><<when $n lt 1>>@S<<when @B>>@S<</oneof>>|<<oneof>><<when $n is 1>>@S<<when @B>>@S<<else>>@S<</oneof>>
    |<<table $n "$m" "$word">>~!N~!M~!Word~¶~0 or less~1~low [[A]]~¶~1-2~-2~<<set $flag to @B>>~¶~2+~–~high~<</table>>
    |<<table $m $word "$n">>~!M~!A, B~!else~¶~<0~1~[[End]]~¶~0, 1~50%~2~<</table>>"""
OPENING = '<<set $n to 1, $m to 0, $flag to false, $word to passage(), $bag to [1, "a", 1], $other to $bag>><<set $pc to {hp: 3, kit: [2]}, $foe to clone($pc)>>'
WIDGETS = """<<widget "show">>_args[0]<<link "With">><<set $maybe to _args[1]>><</link>> <</widget>>
<<widget "hurt">><<set _args[0].hp -= _args[1]>><</widget>>
<<widget "down">><<if _args[0] gt 0>><<down `_args[0] - 1`>>_args[0]<</if>><</widget>>"""


def story(seed):
    """Of every three, one uses the added macros, one only tags an ending, and one does neither."""
    random, kind = Random(seed), seed % 3

    def one_of(forms):
        return random.choice(forms.split("|")).split("\n")[0]

    def expanded(form, depth):
        first, *rest = form.split("@")
        return first + "".join(filled(piece[0], depth) + piece[1:] for piece in rest)

    def filled(letter, depth):
        if letter == "I":
            return expanded(one_of(IN_A_LOOP), depth)
        if letter == "S":
            depth = max(depth, 0)
            sources = [STATEMENTS] * 4 + [BLOCKS] * depth + [RULES] * depth * (kind == 0)
            return "".join(
                expanded(one_of(random.choice(sources)), depth - 1) for _ in range(random.randint(1, depth + 1))
            )
        deeper = depth >= 0 and random.random() < (0.8 if letter == "V" else 0.55)
        return expanded(one_of((COMPOUND if deeper else SIMPLE)[letter]), depth - 1)

    def passage(name):
        jump = f"<<if {filled('B', 0)}>><<goto `{filled('P', 0)}`>><</if>>" * (random.random() < 0.15)
        body = f"<<set _t to 1>>{filled('S', 2)} [[{random.choice(PLACES)}]] {jump}"
        rows = body.replace(">>~", ">>\n~").replace("¶", "\n").replace("~<</", "~\n<</").replace("~", "|")
        return f":: {name}{' [end]' * (name == 'End' and kind < 2)}\n{rows}"

    extras = [":: PassageFooter\n<<set $word to previous()>>", ":: PassageHeader\n<<if visited() gt 1>>Again <</if>>"]
    return "\n".join(
        [
            f":: StoryInit\n{OPENING}{'<<assert true>>' * (kind == 0)}",
            f":: Widgets [widget]\n{WIDGETS}",
            ":: StoryCaption\n$n $pc.hp $maybe <<= 1 / $m>>",
            f":: Part\n<<= {filled('V', 1)}>> ",
            *(extra for extra in extras if random.random() < 0.2),
            *map(passage, PLACES),
        ]
    )


def flows(first_seed, number):
    """Seeds, each with its flow. The few that the compiler refuses, for types that cannot fit, are passed over."""

    def runnable():
        for seed in count(first_seed):
            with suppress(FlowError):
                flow = flow_of(story(seed))
                flow.program.require_runnable()
                yield seed, flow

    return list(islice(runnable(), number))
