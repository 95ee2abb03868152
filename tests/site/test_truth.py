"""What a site publishes is what the rules give, and building it changes no flow."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import flow_of, run

import flowrun
from flowrun.chart import pages
from flowrun.export.odds_chart import odds_chart
from flowrun.site import build_site
from flowrun.site.settings import settings_for

SAVE = """:: Start
<<ask "$con_mod" 0 3 "Constitution modifier">><<ask "$dc" 3 4 "Difficulty">><<roll "$r" "1d4" "Save">>
<<if $r + $con_mod gte $dc>>[[Up]]<<else>>[[Down]]<</if>>
:: Up [end outcome-standing]
:: Down [end outcome-dead]
"""
BLESSED = """:: Start
<<ask "$con_mod" 0 3 "Constitution modifier">><<ask "$bless" 0 2 "Blessing">><<roll "$r" "1d4" "Save">>
<<if $r + $con_mod + $bless gte 5>>[[Up]]<<else>>[[Down]]<</if>>
"""
SETTINGS = """[charts]
save = { con_mod = [0, 1], dc = [3, 4] }

[comparison]
title = "Saves"
lead = "Who stands?"
assumptions = "None."
counts = "standing"

[[comparison.cases]]
title = "Easy"
inputs.save = { con_mod = 0, dc = 3 }

[[comparison.cases]]
title = "Hard"
inputs.save = { con_mod = 0, dc = 4 }
"""


@pytest.fixture
def built(write):
    def built(settings=SETTINGS):
        write(settings, "site.toml")
        build_site([flowrun.load(write(SAVE, "save.twee"))], Path("out"))
        return lambda name: Path("out", name).read_text(encoding="utf-8")

    return built


def tables_in(page):
    rows = (re.findall("<tr>(.*?)</tr>", table) for table in re.findall("(?s)<table>(.*?)</table>", page))
    return [[re.findall("<t[hd]>(.*?)</t[hd]>", row) for row in each] for each in rows]


def words_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "said"),
    [
        ('"standing"', '"Dead"', 8, 'save has no outcome "Dead". Did you mean "dead"?'),
        ("[charts]", "[chart]", 1, 'Did you mean "charts"?'),
        ("save = { con_mod = [", "sav = { con_mod = [", 2, 'Did you mean "save"?'),
        ("con_mod = [0, 1]", "conmod = [0, 1]", 2, 'Did you mean "con_mod"?'),
        ("[0, 1]", "[0, 9]", 2, 'con_mod cannot be "4"'),
        ("[0, 1]", "[1, 0]", 2, "Write it [0, 1]"),
        ("[0, 1]", "{ low = 0 }", 2, "takes a value"),
        ("lead =", "laed =", 6, 'Did you mean "lead"?'),
        ('lead = "Who stands?"', "", 4, 'needs "lead"'),
        ('"Hard"', "4", 15, "takes text"),
        ("save = { con_mod = 0, dc = 4", "safe = { con_mod = 0, dc = 4", 16, 'Did you mean "save"?'),
        ("dc = 4 }", "dc = [3, 4] }", 16, "takes one value"),
        (", dc = 4 }", " }", 16, "depend on dc"),
        ('"Saves"', '"Saves', 5, "not valid TOML"),
    ],
)
def test_a_slip_in_the_settings_is_refused_at_its_line(built, right, wrong, line, said):
    with pytest.raises(flowrun.FlowError, match=re.escape(said)) as refusal:
        built(SETTINGS.replace(right, wrong))
    assert (Path(refusal.value.at.file).name, refusal.value.at.line) == ("site.toml", line)
    assert not Path("out").exists()


def test_a_comparison_speaks_in_the_words_of_its_own_flows(built):
    read = built()
    assert re.findall("<strong>(.*?)</strong>", read("compare.html")) == ["50.00% standing", "25.00% standing"]
    assert not re.search(r"\bdie\b|hit points", read("compare.html") + read("index.html"))


def test_two_ranges_each_have_a_column_in_words(built):
    read = built()
    assert tables_in(read("save/index.html")) == [
        [
            ["Constitution modifier", "Difficulty", "standing", "dead"],
            ["0", "3", "50.00%", "50.00%"],
            ["0", "4", "25.00%", "75.00%"],
            ["1", "3", "75.00%", "25.00%"],
            ["1", "4", "50.00%", "50.00%"],
        ]
    ]
    assert "Constitution modifier, Difficulty" in words_in(read("save/odds-1.svg"))


@pytest.mark.parametrize(("given", "blessing", "standing"), [("", 1, "25.00%"), (", bless = 2", 2, "50.00%")])
def test_a_module_has_its_name_and_its_odds_or_a_reason(built, write, given, blessing, standing):
    write(BLESSED, "modules/save/blessed.twee")
    write(":: Up\n[[Nowhere]]", "modules/save/broken.twee")
    read = built(f"charts.save = {{ con_mod = [0, 1]{given} }}")
    page = read("save/index.html")
    assert tables_in(page)[1][1][:2] == ["0", standing]
    assert f"with Blessing {blessing}." in page
    assert "No odds are given with broken. Its check does not pass." in page
    assert "<title>save (blessed)</title>" in read("save/play-blessed.html")


def test_the_chart_is_laid_out_once(built, monkeypatch):
    calls, matter_of = [], pages.matter_of  # Each chart starts with it, however its layout is then found.
    monkeypatch.setattr(pages, "matter_of", lambda *given: calls.append(given) or matter_of(*given))
    built()
    assert len(calls) == 1


def test_a_site_in_its_flows_own_folder_finds_the_modules_and_not_itself(write):
    write(SAVE, "src/save.twee"), write(BLESSED, "modules/src/blessed.twee")
    for _ in range(2):
        assert run("site", ".", "-o", "public", cwd="src").returncode == 0
    assert Path("src/public/src/play-blessed.html").is_file()
    assert flowrun.load("src").story.sources == [Path("src/save.twee")]


def test_an_export_never_becomes_part_of_its_flow(write):
    write(SAVE, "src/save.twee")
    for name in "src/all.twee", "src/../src/ALL.TW":
        with pytest.raises(flowrun.FlowError, match="would be read as part of the flow"):
            flowrun.load("src").export(name)
    flowrun.load("src").export("src/all.json")
    assert sorted(path.name for path in Path("src").iterdir()) == ["all.json", "save.twee"]


@pytest.mark.parametrize(("count", "rows", "figure"), [(8, 1, "12.50%"), (8, 2, "12.50%"), (25, 1, "4.00%")])
def test_many_outcomes_each_have_a_colour_a_whole_name_and_a_figure(count, rows, figure):
    names = [f"You are badly wounded, {number}" for number in range(1, count + 1)]
    ways = "".join(f"<<if $r is {number}>>[[{name}]]<</if>>" for number, name in enumerate(names, 1))
    ends = "".join(f"\n:: {name} [end]" for name in names)
    flow = flow_of(f':: Start\n<<ask "$n" 1 2 "N">><<roll "$r" "1d{count}" "R">>{ways}{ends}')
    svg = odds_chart("Wounds", {"": flow.odds({"n": range(1, rows + 1)})}, {})
    assert len({each.get("fill") for each in ElementTree.fromstring(svg).iterfind(".//*[@class='key']")}) == count
    assert [words for words in words_in(svg) if words in names] == names
    assert words_in(svg).count(figure) == count * rows


def test_the_chart_of_the_odds_command_names_an_input_in_words(write):
    run("odds", write(SAVE), "--set", "con_mod=0..1", "--set", "dc=3", "--of", "r", "--chart", "odds.svg")
    words = words_in(Path("odds.svg").read_text(encoding="utf-8"))
    assert ("Constitution modifier 1" in words, "con_mod" in "".join(filter(None, words))) == (True, False)


def test_settings_are_found_in_any_letter_case(write):
    write("[chart]", "Site.TOML")
    flow = flowrun.load(write(":: Start [end]"))
    with pytest.raises(flowrun.FlowError, match=r'Site.TOML:1: .* no key "chart"'):
        settings_for(flow, [flow])


def test_a_chance_that_hangs_on_a_choice_is_drawn_from_its_least_to_its_greatest():
    # Whoever dares wins on a roll of n or less. Whoever does not, loses.
    dare = '<<roll "$r" "1d4" "R">><<if $r lte $n>>[[Won]]<<else>>[[Lost]]<</if>>'
    flow = flow_of(f':: Start\n<<ask "$n" 1 2 "N">>[[Dare]] [[Lost]]\n:: Dare\n{dare}\n:: Won [end]\n:: Lost [end]')
    svg = odds_chart("Dare", {"": flow.odds({"n": [1, 2]})}, {})
    spans = ["0% to 25.00%", "0% to 50.00%", "75.00% to 100%", "50.00% to 100%"]
    assert [words for words in words_in(svg) if "%" in words] == spans
    tracks = ([float(rect.get("width")) for rect in each] for each in ElementTree.fromstring(svg).iterfind("{*}g"))
    ends = [(round(solid / whole, 2), round(pale / whole, 2)) for whole, pale, solid in tracks]
    assert ends == [(0, 0.25), (0, 0.5), (0.75, 1), (0.5, 1)]


@pytest.mark.parametrize(
    ("start", "has_odds"),
    [
        ("[[Up]] [[Down]] [[Start]]", False),
        ("[[Up]]", False),
        ('<<ask "$n" 1 2 "N">><<if $n is 1>>[[Up]]<<else>>[[Down]]<</if>>', True),
        ("<<if random(1, 4) is 1>>[[Up]]<<else>>[[Down]]<</if>>", True),
    ],
)
def test_odds_are_shown_only_where_dice_or_inputs_decide(write, start, has_odds):
    build_site([flowrun.load(write(f":: Start\n{start}\n:: Up [end]\n:: Down [end]", "save.twee"))], Path("out"))
    index, page = (Path("out", name).read_text(encoding="utf-8") for name in ("index.html", "save/index.html"))
    shown = ["<h2>Odds" in page, "its odds" in index, Path("out/save/odds-1.svg").exists()]
    assert shown == [has_odds] * 3


@pytest.mark.parametrize(
    ("part", "words", "files"),
    [("check", "passages and", {"map.pdf"}), ("source", "save.twee", {"save.twee"}), ("odds", "Odds", {"odds-1.svg"})],
)
def test_a_part_that_is_omitted_leaves_the_pages_and_the_folder(built, part, words, files):
    read = built("")
    before = {path.name for path in Path("out/save").iterdir()}
    assert words in read("save/index.html")
    built(f'omit = ["{part}"]')
    assert before - {path.name for path in Path("out/save").iterdir()} == files
    assert [each for each in (words, *files) if each in read("save/index.html") + read("index.html")] == []


def test_a_mistyped_part_is_refused(built):
    with pytest.raises(flowrun.FlowError, match='Did you mean "source"'):
        built('omit = ["sources"]')
