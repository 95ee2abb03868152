"""What fuzz.py feeds the parsers: a grammar that writes sound inputs, and the scraps that it damages them with.

¦ parts the alternatives of a rule. «rule» stands for one of them, and «rule*» for up to six.
"""

_CODE = (
    '$a¦$b¦_t¦$¦0¦1¦-1¦7¦9007199254740992¦1.5¦²¦true¦"a"¦\'Start\'¦"\\¦"¦\'¦"\\ud800"¦(¦)¦,¦+¦-¦*¦/¦%¦ is ¦ not ¦ and ¦ or ¦ lt ¦>¦==¦'
    " to ¦ into ¦=¦+=¦++¦?¦:¦def ¦ it ¦'s ¦.¦[¦]¦;¦/*¦Math.floor(¦Math.min(¦Math.clamp(¦random(¦either(¦previous()¦(either:¦(floor:¦(a:"
)
_MARKUP = (
    "[[¦]]¦[¦]¦][¦->¦<-¦|¦Start¦A¦[[A]]¦[[Start]]¦[img[¦<<¦>>¦<</¦<<if $a>>¦<<if ¦<<else>>¦<<elseif ¦<</if>>¦<<set $a to ¦<<set $a to 1>>¦"
    '<<oneof>>¦<<when ¦<<when true>>¦<</oneof>>¦<<switch $a>>¦<<case ¦<</switch>>¦<<link ¦<<link "x">>¦<</link>>¦<<usual>>¦<</usual>>¦<<goto ¦'
    '<<goto "A">>¦<<include ¦<<include "A">>¦<<= ¦<<ask "$a" 1 3 "A">>¦<<ask "$a" ¦<<roll "$b" "1d4" "B">>¦<<pick "$a" "P" ¦<<textbox ¦<<back¦'
    '<<for ¦<</for>>¦<<silently>>¦<<script>>¦<<widget "w">>¦<<w ¦<<unset ¦<<assert ¦(set: $a to ¦(if: ¦(if: $a)[¦(else:)[¦(else-if: ¦(link: "x")[¦'
    '(go-to: "A")¦(display: "A")¦(print: ¦(click: ?h)[¦(link-goto: ¦(color: red)¦|h>[¦]<h|¦|h)[¦[==¦`¦{¦}¦{{{¦"""¦<!--¦-->¦*/¦<%¦%>¦<a ¦<b>¦</b>¦'
    '<td>¦<li>¦data-passage="A">¦<script>¦</script>¦&amp;¦&#0;¦\n¦\n--\n¦a: ¦\n[if ¦]\n¦\n[else]\n¦{embed passage: ¦{link to: ¦\n|¦|\n¦\n* ¦\n!¦\\¦@@¦ ¦http://x'
)
_TWEE = (
    '\n:: ¦::¦Start¦StoryData¦StoryTitle¦StoryInit¦ ¦\n¦\\¦[¦]¦{¦}¦end¦script¦"¦"start":¦"position":¦"1,2"¦"zoom":¦"format":¦"tags":¦null¦1e999¦,¦[[Start]]¦'
    '{"passages":[¦{"name":"Start","text":""¦"metadata":¦"\\ud800"¦<tw-storydata ¦<tw-passagedata ¦name="Start" ¦pid=1 ¦>¦</tw-passagedata>¦</tw-storydata>'
)
_MERMAID = '\n¦ ¦A¦Yes¦ --> ¦-->¦--¦-¦.¦;¦:¦"¦`¦*¦_¦#35;¦<br>¦<b¦%%¦%%{¦{¦}¦\nend\n¦:::¦class '
_XML = '<¦>¦/>¦"¦&x;¦&#0;¦&#10;¦<!--¦<![CDATA[¦nan¦1e999¦-1¦0¦a¦b¦;¦=¦%¦ '
_JSON = '"¦,¦{¦}¦[¦]¦[]¦{}¦null¦true¦-1¦1e999¦\\ud800¦\\u0000¦\\n¦\\\\¦[[¦]]¦*¦_¦`¦<b ¦a¦ '
_TOML = '\n¦"¦\'¦"""¦[¦]¦[[¦{¦}¦=¦,¦.¦#¦\\¦\\u0000¦\\n¦\r¦0¦-1¦nan¦true¦a¦/¦../¦ ¦\u2028'

SCRAPS = {
    name: scraps.split("¦")
    for name, scraps in {
        "twee": _TWEE,
        "markup": f"{_MARKUP}¦{_MARKUP}¦{_CODE}",
        "expression": _CODE,
        "dice": "0¦1¦2¦9¦d¦%¦k¦K¦h¦l¦+¦-¦ ¦−¦100¦1000¦999999999¦2d6¦kh¦٣",
        "walk": 'choose ¦answer ¦roll ¦draw ¦at ¦expect ¦fault ¦set ¦with ¦from ¦\n¦a¦ = ¦=¦2¦-9¦,¦"¦"\\ud800"¦\\¦ -> ¦#¦true¦ ',
        "save": _JSON,
        "mermaid": _MERMAID + '¦[¦]¦(¦)¦[/¦|¦ & ¦==¦-.¦.->¦<-->¦~~~¦[" "]¦\nsubgraph ¦@{¦shape: ¦label: ¦e@',
        "states": _MERMAID + "¦[*]¦\nstate ¦\nstate A {\n¦ as ¦<<choice>>¦\nnote left of A¦\nend note",
        "markdown": "```mermaid\ngraph\n¦```dot\ndigraph{¦\n```\n¦`¦~~~¦---\n¦# ¦> ¦- ¦[¦*¦\n¦ ¦A-->B¦a->b¦}¦title: ",
        "dot": 'a ¦a->b ¦->¦--¦{¦}¦[¦]¦[label=¦=¦"¦"\\N"¦<¦>¦<b>¦\\¦;¦,¦:¦+¦\n¦#¦//¦/*¦subgraph ¦cluster¦node ¦digraph¦%',
        "drawio": _XML,
        "canvas": _JSON,
        "graphml": _XML,
        "theme": _TOML,
        "site": _TOML,
    }.items()
}

_SHARED = {
    "id": "a¦a¦b¦b¦c¦d¦e¦g¦h¦start",
    "words": "«word»¦«word»¦«word» «word»¦«word»?",
    "word": "¦ ¦Yes¦No¦Start¦End¦Legend¦StoryInit¦StoryTitle¦Roll 1d6¦$hp¦_x_¦**a**¦a-b¦a/b¦//¦''¦Щит¦שלום¦😀¦…¦1.¦@@¦end",
    "markup": "«words»¦«words»¦«words»<br>«markup»¦<b>«markup»</b>¦<li>«markup»¦[[«words»]]¦<<«words»>>¦&amp;¦a->b¦:: a",
    "place": "0¦0¦40¦70¦100¦130¦200¦-60¦12.5¦1e18",
    "size": "0¦20¦60¦60¦120¦120¦500¦-40",
}
_MERMAID_RULES = {
    "mermaid": "«front»flowchart TD\n«statement*»¦graph LR;«statement*»",
    "front": "¦¦---\ntitle: «words»\n---\n¦%%{init: {}}%%\n",
    "statement": "«node»«arrow*»\n¦«node»«arrow»\n¦«id» --> «id»;¦subgraph «id»\n«statement*»end\n¦"
    "subgraph g [«words»]\n«statement»end\n¦style a fill:#f9f\n¦%% «words»\n¦«node» & «node»«arrow»\n",
    "node": '«id»¦«id»¦«id»[«words»]¦«id»["«markup»"]¦«id»{«words»}¦«id»([«words»])¦«id»(((«words»)))¦«id»["`«words»`"]¦'
    '«id»:::x¦«id»@{ shape: «named», label: "«markup»" }',
    "named": "start¦stop¦text¦comment¦diam¦fork¦pill",
    "arrow": " --> «node»¦ -->|«words»| «node»¦ -- «words» --> «node»¦ -.- «node»¦ <--> «node»¦ ~~~ «node»¦ e@==> «node»",
    "states": "«front»stateDiagram-v2\n«state*»",
    "state": "«star» --> «star»\n¦«star» --> «star»: «markup»\n¦«id»: «markup»\n¦state «id» {\n«state*»}\n¦--\n¦"
    'state "«words»" as «id»\n¦state «id» <<choice>>\n¦state «id» <<fork>>\n¦note left of «id»: «words»\n¦'
    'note right of «id»\n«markup»\nend note\n¦note "«words»" as n\n¦«star» --> «star»\n',
    "star": "«id»¦«id»¦[*]",
    "markdown": "«block»«block»¦«block»¦«words»\n«block»",
    "block": "```mermaid\n«mermaid»\n```\n¦# «markup»\n~~~mermaid\n«states»~~~\n¦- ```dot\n«dot»\n```\n¦"
    "> ```mermaid\n> graph\n> «node»«arrow»\n> ```\n¦```mermaid\npie\n```\n¦## [«words»](x) ##\n«block»",
}
_DOT_RULES = {
    "dot": "digraph {«line*»}¦strict digraph «name» {«line*»}¦graph {«name» -- «name» «set»}¦digraph {«line*»}«dot»",
    "line": "«end» -> «end» «set»\n¦«end» -> «end» -> «end»;¦«name» «set»\n¦node [«pair»]\n¦edge [«pair»]\n¦«pair»;¦"
    "subgraph cluster_«id» {«line*»}\n¦/* «words» */",
    "name": '«id»¦«id»¦«id»¦"«words»"¦<<b>«words»</b>>¦1.5¦"%1"¦"a" + "b"',
    "end": "«name»¦«name»¦«id»:p:n¦{«name» «name»}¦subgraph s {«name»}",
    "set": "¦[«pair»]¦[«pair», «pair»]",
    "pair": 'label="«markup»"¦label="«words»\\l\\N|{<p>\\E}"¦label=<<i>«words»</i>>¦xlabel="«words»"¦shape=record¦'
    "shape=point¦shape=note¦shape=none¦shape=diamond¦peripheries=2¦style=invis¦style=dashed¦dir=back¦dir=none¦dir=both",
}
_PLACED_RULES = {
    "rect": 'x="«place»" y="«place»" width="«size»" height="«size»"',
    "escaped": "«words»¦«words»¦&lt;b&gt;«words»&lt;/b&gt;«words»¦«words»&#10;«words»¦%x%¦[[«words»]]¦&lt;html&gt;«words»",
    "drawio": '«model»¦«model»¦<mxfile><diagram name="«words»">«model»</diagram><diagram>«model»</diagram></mxfile>',
    "model": '<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>«cell*»«cell*»</root></mxGraphModel>',
    "cell": '<mxCell id="«id»" value="«escaped»" «vertex»¦<mxCell id="«id»" value="«escaped»" «vertex»¦'
    '<object id="«id»" label="«escaped»" placeholders="1" x="«words»"><mxCell «vertex»</object>¦'
    '<mxCell id="e«id»" «edge»¦<mxCell id="f«id»" «edge»',
    "vertex": 'style="«look»;«look»" vertex="1" parent="«parent»"><mxGeometry «rect»/></mxCell>\n',
    "edge": 'value="«escaped»" style="«stroke»;«stroke»" edge="1" parent="«parent»" source="«tie»" target="«tie»">'
    '<mxGeometry><mxPoint «rect» as="sourcePoint"/><mxPoint «rect» as="targetPoint"/>«bends»</mxGeometry></mxCell>\n',
    "bends": "¦<Array><mxPoint «rect»/><mxPoint «rect»/></Array>",
    "parent": "1¦1¦1¦1¦1¦1¦1¦1¦«id»¦e«id»",
    "tie": "«id»¦«id»¦«id»¦¦e«id»",
    "look": "¦¦html=1¦html=1¦text¦note¦rhombus¦ellipse¦swimlane¦group¦childLayout=stackLayout¦startState¦endState¦"
    "flowrun=«role»¦flowrunTo=«id»¦flowrunShape=start",
    "role": "list¦choice¦step¦note¦banner¦decor",
    "stroke": "¦¦edgeStyle=x¦endArrow=none¦startArrow=x¦dashed=1¦exitX=nan;exitY=1¦entryX=0.5;entryY=0",
    "canvas": '{"nodes":[{"id":"a",«card»},\n{"id":"b",«card»},\n{"id":"c",«card»},{"id":"g",«card»}],"edges":[«join*»«stray»]}¦'
    '{"nodes":[{"id":"a",«card»},{"id":"b",«card»},{"id":"«id»",«card»}],"edges":[«join*»{"fromNode":"a","toNode":"b"}]}',
    "card": '«kind»,"x":«place»,"y":«place»,"width":«size»,"height":«size»',
    "kind": '"text":"«note»"¦"text":"«note»\\n«note»"¦"type":"group","label":"«words»"¦"file":"x/«words».md","subpath":"#a"¦'
    '"url":"«words»"¦"text":[]',
    "note": "«markup»¦«markup»¦# «note»¦- «note»¦> «note»¦1. «note»¦*«note»*¦`«note»`¦[«note»](x)¦![[a|«words»]]",
    "join": '{"fromNode":"«card_id»","toNode":"«card_id»"«more»},\n',
    "stray": '{}¦{}¦{"id":[]}¦null¦[]¦"a"',
    "card_id": "a¦b¦c¦g",
    "more": '¦,"label":"«markup»"¦,"toEnd":"none"¦,"fromEnd":"arrow"¦,"id":«place»',
    "graphml": '<graphml><key id="d" attr.name="label"/><graph>«part*»«part*»</graph></graphml>',
    "part": '<node id="«id»">«data»</node>\n¦<node id="«id»">«data»«data»</node>\n¦<data key="start">«id»</data>¦'
    '<node id="«id»">«data»<graph>«part*»</graph></node>¦<edge source="«id»" target="«id»">«data»</edge>\n¦'
    '<edge source="«id»" target="«id»"/>',
    "data": '¦<data key="d">«escaped»</data>¦<data key="text">«escaped»</data>¦<data key="tags">end</data>¦<data>«yed*»</data>',
    "yed": '<y:Geometry «rect»/>¦<y:NodeLabel>«escaped»</y:NodeLabel>¦<y:Shape type="diamond"/>¦<y:Point «rect»/>¦'
    '<y:GenericNode configuration="x.annotation"/>¦<y:Fill hasColor="false"/>¦<y:Arrows source="x" target="none"/>',
}
_CODE_RULES = {
    "expression": "«term»¦«term» «operator» «expression»¦$a to «expression»¦$b += «expression»¦«term» ? «term» : «term»",
    "operator": "+¦-¦*¦/¦%¦**¦is¦and¦or¦gt¦<=¦==¦!==¦??¦&&¦contains¦is in",
    "term": "«atom»¦«atom»¦«atom»¦(«expression»)¦not «term»¦-«term»¦[«term», «term»]¦{k: «term»}¦«term».«member»¦"
    "«term»[«term»]¦«function»(«term»)¦«function»(«term», «term»)¦(«macro»: «term»)¦(«macro»: «term», «term»)¦«term»'s 1st",
    "atom": '$a¦$a¦$b¦$l¦$l¦$r¦_t¦0¦1¦-1¦7¦1.5¦1e308¦9007199254740991¦true¦null¦undefined¦NaN¦""¦"a"¦"3"¦"Start"¦it¦[]',
    "member": "k¦length¦first()¦last()¦pop()¦pluck()¦random()¦toUpperCase()¦«method»(«term»)¦«method»(«term», «term»)",
    "method": "includes¦includesAll¦count¦indexOf¦slice¦concat¦join¦push¦pushUnique¦unshift¦delete¦deleteAt",
    "function": "Math.floor¦Math.round¦Math.abs¦Math.min¦Math.pow¦Math.clamp¦random¦either¦visited¦clone¦Object.keys¦Number",
    "macro": "a¦dm¦either¦random¦floor¦round¦min¦abs¦num¦str¦range¦count¦cond¦nth¦sorted¦shuffled",
}
_SETTINGS_RULES = {
    "odd": '1¦-1¦1.5¦nan¦true¦""¦[]¦{}¦[[]]¦[{}]¦["a", 1]¦1979-05-27¦{ a = 1 }¦"«markup»"¦99999999999999999999¦"\\u0000"',
    "theme": "«top»«furniture»«fonts»«colours»«phrases»¦«top»«colours»¦«furniture»«phrases»¦«key» = «odd»\n",
    "top": '¦base = "ink"\n¦base = "Fantasy"\n¦logo = "«file»"\n¦border = "ornate"\n¦language = "he"\n',
    "furniture": '¦header = "«markup»"\n¦footer = "«markup»"\n¦margins = "«length»"\n¦margins = { top = "«length»" }\n',
    "key": "base¦logo¦header¦margins¦border¦language¦fonts¦colours¦words¦fonts.text¦colours.arrows¦colours.good¦words.End",
    "file": "logo.svg¦logo.svg¦logo.svg¦ logo.svg¦theme.toml¦.¦../x¦«words»",
    "length": "0mm¦12mm¦1,5 cm¦60mm¦1in¦9pt¦.5in¦«size»",
    "fonts": '¦¦¦[fonts]\ntext = "Crimson Pro"\n¦[fonts]\nheading = "cinzel"\n¦[fonts]\nheading = ["font.ttf"]\n¦'
    '[fonts]\ntext = ["«file»"]\n',
    "colours": '¦[colours]\n«fill»¦[colours]\n«painted» = "«colour»"\n«fill»',
    "fill": '«filled» = ["«colour»", "«colour»"]\n¦«filled» = "«colour»"\n¦arrows = []\n',
    "painted": "paper¦box¦ink¦faint¦accent¦line¦band¦arrow¦night",
    "filled": "start¦step¦question¦roll¦good¦bad¦ending¦arrows",
    "colour": "#000¦#fff¦white¦#0B6B5F¦#888888¦Navy¦#f8f0dc¦red",
    "phrases": '¦[words]\n«phrase»¦[words]\n«phrase»No = "«markup»"\n',
    "phrase": 'End = "«markup»"\n¦"turn to {number}" = "«words»{number}"\n¦Yes = "«markup»"\n¦and = "«markup»"\n¦'
    '"Roll {dice}" = """\n{dice}«markup»{dice}"""\n¦"{low} to {high}" = "{high}«words»{low}"\n',
    "site": "«dress»«charts»¦«charts»¦«charts»«comparison»¦«comparison»¦«section» = «odd»\n",
    "dress": 'theme = "ink"\n¦theme = "theme.toml"\n¦theme = "«file»"\n',
    "section": "theme¦charts¦charts.walked¦charts.other¦comparison¦comparison.cases",
    "charts": "¦[charts]\nwalked = { «input» = «range» }\n¦[charts.walked]\nhp = «range»\nkind = «kinds»\n¦"
    '[charts.walked]\n"$hp" = «range»\n',
    "input": 'hp¦hp¦hp¦"$hp"¦kind¦die¦luck¦name¦"pc.hp"',
    "range": '1¦2¦2¦[1, 2]¦[1, 3]¦[2, 2]¦[3, 1]¦[1, 2, 3]¦"2"¦["1", 1]¦[1, true]¦[0, 99999]¦«odd»',
    "kinds": '"elf"¦["elf", "orc"]¦["Elf", "elf"]¦«range»',
    "comparison": '[comparison]\ntitle = "«markup»"\nlead = ""\nassumptions = "«words»"\ncounts = "«outcome»"\n«cases»',
    "outcome": "dead¦dead¦dead¦dead¦safe¦«word»",
    "cases": "«case»¦«case»¦«case»«case»¦cases = «odd»\n",
    "case": '[[comparison.cases]]\ntitle = "«words»"\ninputs.walked = { «input» = «range» }\n¦'
    '[[comparison.cases]]\ntitle = "a"\ninputs = { walked = { hp = 2, kind = «kinds» }, other = {} }\n',
}
RULES = {
    name: alternatives.split("¦")
    for rules in (_SHARED, _MERMAID_RULES, _DOT_RULES, _PLACED_RULES, _CODE_RULES, _SETTINGS_RULES)
    for name, alternatives in rules.items()
}
# What takes the place of a value in a save.
JSON_VALUES = [
    *(
        None,
        True,
        0,
        -1,
        2,
        10**30,
        10**400,
        1.5,
        1e308,
        "",
        "a",
        "Start",
        "Camp",
        "hp",
        "#",
        "\ud800",
        "\0",
        "x" * 300,
    ),
    *([], [[]], [6, 1], ["a"], [{}], {}, {"#": "NaN"}, {"#": []}, {"": 1}, {"hp": []}, {"jump": "Camp"}, {"draw": 9}),
]

# The flow that walks, saves, themes and sites are tried on.
WALKED = """\
:: StoryInit
<<set $bag to ["rope"]>><<set $pc to {hp: 2}>>
:: Start
<<ask "$hp" 1 3 "Hit points">><<pick "$kind" "Kind" "elf" "orc">>[[Fight]] [[Rest->Camp]]
:: Fight
<<roll "$die" "2d4kh1" "Attack">><<set $luck to random(2)>>
<<if $die + $luck gt $hp + 1>>[[Camp]]<<else>>[[Dead]]<</if>>
:: Camp
<<for _item range $bag>><<ask "$pc.hp" 0 2 "Wear">>_item<</for>>Visit <<= visited()>>.
<<link "Pack">><<set $bag to ["rope", "axe"]>><</link>> [[Again->Fight]] [[Home]]
:: Home [end outcome-safe]
:: Dead [end outcome-dead]
[[Rise->Start]]
"""
