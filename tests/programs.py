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
        |@T.length|@T.count(@T)|@T.indexOf(@T)|visited()|visited(@P, @P)|@L.push(@V)|@L.unshift(@V)|@L.pushUnique(@V, @V)|(@V - 1)
        |(2 ** Math.round(@N))|Number(@V)|parseInt(@V)|turns()""",
    "B": """(@V is @V)|(@V isnot @V)|(@V eq @V)|(@V neq @V)|(@N lt @N)|(@N lte @N)|(@N gt @N)|(@N gte @N)|(@T lt "b")
        |(@V gte @V)|(not @V)|(@B and @B)|(@B or @B)|@L.includes(@V)|@T.includes(@T)|@L.includesAny(@V, @V)
        |@L.includesAll(@L)|hasVisited(@P)""",
    "T": """(@T + @V)|@L.join("-")|@L.join()|@T.toUpperCase()|@T.toLowerCase()|(@N).toFixed(1)|@T.concat(@V)
        |@T.toUpperFirst()|@T.trim()|@T.first()|@T.last()""",
    "L": """[@V, @V]|[@L]|@L.slice(@N)|@L.slice(0, @N)|@L.concat(@V)|Object.keys(@R)|Object.values(@R)|clone(@L)|@L.delete(@V)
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
    |<<linkreplace "Look">>[[B]] <<set $flag to @B>><</linkreplace>> |<<link "Again">><<set $n to @N>><<append "#a">>[[A]]<</append>><</link>> |<<down `@N`>>
    |<span id="a">@S</span>|<span class="b">@S</span> |<<link "New">><<replace "#a">>@S<</replace>><</link>> |<<done>><<prepend ".b">>@S<</prepend>><</done>>
    |<<linkprepend "Pre">>@S<</linkprepend>> |<<linkappend "Post">><<remove ".b">><</linkappend>> |<<textbox "$word" "a">>|<<checkbox "$flag" false true>> Tick
    |<<listbox "$maybe">><<optionsfrom @L>><</listbox>>|<<radiobutton "$m" 1>> One <<radiobutton "$m" 2>> Two|<<choice "B">> |<<actions "A" "End">>
    |<<link "Anew">><<run Engine.restart()>><</link>> |<<set $note to "<b>" + @T + "</b><br>">>$note |<<back "Way back" "Start">> """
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


# The same letters, in Harlowe. A broken bar stands for the bar of a hook's name.
HARLOWE_SIMPLE = {
    "N": "0|1|2|3|-1|0.5|$n|$m|$n|$pc's hp|$bag's length|_t|visits",
    "B": "true|false|$flag|$flag",
    "T": '"a"|"b"|""|"2"|"😀é"|$word|(passage:)\'s name',
    "L": '(a:)|(a: 2, 1)|(a: "b", "a")|$bag|$bag|$pc\'s kit|(history:)',
    "R": '$pc|(dm: "hp", 2, "kit", (a:))',
    "V": "$never|_u|$bag's last|$bag's 2nd|(history:)'s last|turns",
    "P": SIMPLE["P"],
}
HARLOWE_COMPOUND = {
    "N": """(@N + @N)|(@N - @N)|(@N * @V)|(@N / @N)|(@N % @N)|(-(@N))|(floor: @N)|(round: @V)|(max: @N, @N)|(sqrt: @N)
        |(random: 1, 2)|(either: @N, @N)|(count: @L, @V)|(count: @T, @T)|(@T)'s length|(num: @T)|(cond: @B, @N, @N)""",
    "B": """(@V is @V)|(@V is not @V)|(@N < @N)|(@V >= @N)|(not @V)|((@B) and (@B))|((@B) or (@V))|($n is 1 or $m)
        |($flag and $n > 0)|(@V contains @V)|(@V is not in @L)|(@L contains any of @L)|(@L contains all of @L)
        |(visited: @P)|((history:) contains @P)|(confirm: "Sure?")""",
    "T": """(@T + @T)|(@T - @T)|(str: @V)|(joined: "-", ...@L)|(uppercase: @V)|(upperfirst: @T)|(@T)'s 1st|(prompt: "Word?", @T)""",
    "L": """(a: @V, ...@L)|(@L + @L)|(@L - @L)|(sorted: ...@L)|(reversed: ...@V)|(range: @N, 2)|(dm-names: @R)|(dm-values: @V)""",
    "R": '(dm: "hp", @N, @V, @V)|(@R + (dm: "mp", @V))',
    "V": "@N|@N|@B|@T|@L|@R|(@V + @V)|(@V)'s (@V)|(@L)'s random|(nth: @N, @V, @V)|(either: @L, @V)",
    "P": "(either: @P, @P)",
}
HARLOWE_STATEMENTS = """words |(print: @V) |$n $bag $flag $pc |(set: $n to (@N) % 4)|(set: $flag to @B, $m to $n + 1)|(set: $word to @T)
    |(set: _u to @V)|(put: @L into $bag)|(set: $pc's hp to @N)|(set: $bag's (@N) to @V)|(set: $pc's kit to $bag)|[[On->A]] |(display: "Part")
    |(link-goto: "Go", @P) |(link-undo: "Undo") |(link: "Anew")[(restart:)] |(hide: ?b)|(dropdown: bind $word, "a", "b")|(click-goto: ?a, "B")"""
HARLOWE_BLOCKS = """(if: @B)[ @S]|(if: @V)[ @S] (else-if: @B)[ @S] and (else:)[ @S]|(unless: @B)¦a>[ @S]|$flag[ @S]|¦a>[ @S]|[ @S]<b¦
    |(link: "Once")[ @S] |(link-reveal: "Show")[ @S] |(link-repeat: "More")[ @S] |(link-rerun: "Again")[ @S] |(for: each _i, ...@L)[ _i @S]
    |(replace: ?a)[ @S]|(append: ?b)[ @S]|(click: ?a)[ @S]|words (click-replace: "words")[ @S]|words (prepend: "words")[ new]"""


class Writer:
    """Fills forms from the tables of one language."""

    def __init__(self, seed, simple, compound, statements, blocks):
        self.random = Random(seed)
        self.simple, self.compound, self.statements, self.blocks = simple, compound, statements, blocks

    def one_of(self, forms):
        return self.random.choice(forms.split("|")).split("\n")[0]

    def expanded(self, form, depth):
        first, *rest = form.split("@")
        return first + "".join(self.filled(piece[0], depth) + piece[1:] for piece in rest)

    def filled(self, letter, depth):
        random = self.random
        if letter == "I":
            return self.expanded(self.one_of(IN_A_LOOP), depth)
        if letter == "S":
            depth = max(depth, 0)
            sources = [self.statements] * 4 + self.blocks * depth
            forms = (self.one_of(random.choice(sources)) for _ in range(random.randint(1, depth + 1)))
            return "".join(self.expanded(form, depth - 1) for form in forms)
        deeper = depth >= 0 and random.random() < (0.8 if letter == "V" else 0.55)
        return self.expanded(self.one_of((self.compound if deeper else self.simple)[letter]), depth - 1)


def harlowe_story(seed):
    writer = Writer(seed, HARLOWE_SIMPLE, HARLOWE_COMPOUND, HARLOWE_STATEMENTS, [HARLOWE_BLOCKS] * 2)
    opening = '(set: $flag to false, $word to "a", $bag to (a: 1, "a"), $pc to (dm: "hp", 3, "kit", (a: 2)))'
    passages = (
        f":: {name}\n(set: _t to 1){writer.filled('S', 2)} {writer.filled('S', 2)} [[{writer.random.choice(PLACES)}]]"
        for name in PLACES
    )
    first = f":: First [startup]\n{opening}{writer.one_of('|Hello. |[[B]]')}"
    return "\n".join([first, f":: Part\n(print: {writer.filled('V', 1)})", *passages]).replace("¦", "|")


def story(seed):
    """Of every three, one uses the added macros, one only tags an ending, and one does neither."""
    kind = seed % 3
    writer = Writer(seed, SIMPLE, COMPOUND, STATEMENTS, [BLOCKS] + [RULES] * (kind == 0))
    random, filled = writer.random, writer.filled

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


def harlowe_flows(first_seed, number):
    return [(seed, flow_of(harlowe_story(seed), "Harlowe")) for seed in range(first_seed, first_seed + number)]


def flows(first_seed, number):
    """Seeds, each with its flow. The few that the compiler refuses, for types that cannot fit, are passed over."""

    def runnable():
        for seed in count(first_seed):
            with suppress(FlowError):
                flow = flow_of(story(seed))
                flow.program.require_runnable()
                yield seed, flow

    return list(islice(runnable(), number))
