import json
import sys

import pytest
from support import flow_of, found, run

import flowrun
from flowrun import FlowError, limits

PLAIN = ':: StoryTitle\nT\n\n:: StoryData\n{"start": "Ré"}\n\n:: Ré [a b]\nOne\n[[Två]]\n\n:: Två [end]\nTwo\n'
HTML = (
    '<html><script>var decoy = "<tw-storydata name=no>";</script>\n'
    '<tw-storydata name="T" startnode="7" format="Harlowe">\n'
    '<tw-passagedata pid="7" name="Ré" tags="a b">One\n[[Två]]</tw-passagedata>\n'
    '<tw-passagedata pid="2" name="Två" tags="end">Two</tw-passagedata></tw-storydata>'
)
ENTRIES = [{"name": "Ré", "tags": ["a", "b"], "text": "One\n[[Två]]"}, {"name": "Två", "tags": ["end"], "text": "Two"}]
JSON = json.dumps({"name": "T", "start": "Ré", "passages": ENTRIES}, indent=1, ensure_ascii=False)
VARIANTS = {
    "clean": str,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "padded": lambda text: f"\n\n{text}\n  \n",
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("name", "text"), [("a.TWEE", PLAIN), ("a.HTML", HTML), ("a.Json", JSON)], ids=list("thj"))
def test_every_container_and_variant_reads_alike(write, name, text, variant):
    story = flowrun.load(write(VARIANTS[variant](text), name)).story
    assert (story.title, story.start) == ("T", "Ré")
    assert [passage[:3] for passage in story.passages.values()] == [
        ("Ré", "One\n[[Två]]", ("a", "b")),
        ("Två", "Two", ("end",)),
    ]


@pytest.mark.parametrize(
    ("header", "name", "tags", "metadata"),
    [
        ("::Tight[x]", "Tight", ("x",), {}),
        (r":: a \[b\] \{c\} \\", "a [b] {c} \\", (), {}),
        (":: \\ padded\\  []", " padded ", (), {}),
        (':: Placed {"position":"1.5,-2"}', "Placed", (), {"position": "1.5,-2"}),
        (':: Lost {"position":"NaN,oops"}', "Lost", (), {}),
    ],
)
def test_headers(header, name, tags, metadata):
    assert flow_of(header).story.passages[name][2:4] == (tags, metadata)


def test_text_before_the_first_header_is_dropped_and_guarded_colons_are_restored():
    passages = flow_of("notes\n:: Start\n\\:: not a header\n :: nor this").story.passages
    assert {name: passage.text for name, passage in passages.items()} == {"Start": ":: not a header\n :: nor this"}


@pytest.mark.parametrize(
    ("twee", "finding"),
    [
        (":: Start [end]\n\n:: Start [end]\n", ("duplicate-passage", 3)),
        (":: Start [end]\n::\ntext", ("syntax", 2)),
        (':: StoryData\n{\n"start": }\n:: Start [end]', ("syntax", 3)),
        (":: Start [end] {broken}", ("syntax", 1)),
        (":: Start [end]\n[[A]]\n:: A [open\n[[Start]]", ("syntax", 3)),
    ],
)
def test_faults_of_the_container_have_their_lines(twee, finding):
    assert found(flow_of(twee)) == [finding]


def test_lines_count_from_the_top_of_the_file(write):
    assert found(flow_of(":: Start [end]\n\n\ntext\n[[Nowhere]]")) == [("broken-link", 5)]
    assert ("broken-link", 4) in found(flowrun.load(write(HTML.replace("[[Två]]", "[[X]]"), "a.html")))


def test_a_folder_is_one_story_with_its_scripts_and_styles(write):
    write(":: Start\n[[Far]]", "game/a.tw")
    write(":: Far [end]", "game/deep/b.TWEE")
    write("run()", "game/c.js")
    write("p {}", "game/d.css")
    write(":: Start", "game/.git/e.tw")
    story = flowrun.load("game").story
    assert (list(story.passages), story.script, story.stylesheet) == (["Start", "Far"], "run()", "p {}")


def test_entities_are_decoded_once(write):
    page = (
        '<tw-storydata name="T"><tw-passagedata pid="1" name="Q&amp;A">&amp;lt; &#x27;</tw-passagedata></tw-storydata>'
    )
    assert flowrun.load(write(page, "a.html")).story.passages["Q&A"].text == "&lt; '"


def test_an_archive_needs_a_choice_of_story(write):
    path = write(HTML + HTML.replace('name="T"', 'name="Other"'), "all.html")
    with pytest.raises(FlowError, match=r"(?s)--story.*1\. T.*2\. Other"):
        flowrun.load(path)
    assert flowrun.load(path, story="Other").title == flowrun.load(path, story="2").title == "Other"
    assert [flow.name for flow in flowrun.load_all(path)] == ["T", "Other"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.twee", b"", "a.twee:1: No passages"),
        ("a.twee", b":: Start\ncaf\xe9", "a.twee:2: This is not UTF-8"),
        ("a.twee", ":: Start".encode("utf-16"), "not UTF-8"),
        ("a.twee", b":: Start\n\0\0", "a.twee:2: This is binary"),
        ("a.html", b"<p>hello", "no Twine story"),
        ("a.html", b'<div id="storeArea"><div tiddler="Start"></div></div>', "Twine 1.*Convert"),
        ("a.html", b"<div>\n" * 30_000, "a.html:20001: .* tags open"),
        ("a.html", b"<tw-storydata </tw-storydata>" * 3000, "ends in the middle"),
        ("a.tws", b"\x80\x02", "Twine 1"),
        ("a.html", HTML.encode()[:-40], "ends in the middle"),
        ("a.json", b'{\n"passages": [,]}', "a.json:2: This is not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b'{"passages": [{"name": 3}]}', 'needs a "name"'),
    ],
    ids=range(13),
)
def test_unreadable_files_say_why(write, name, content, message):
    with pytest.raises(FlowError, match=message):
        flowrun.load(write(content, name))


def test_limits_of_size(write, monkeypatch):
    path = write(":: A\n:: B\n:: C\n:: D")
    monkeypatch.setattr(limits, "PASSAGES", 2)
    with pytest.raises(FlowError, match=r":3: .*limit of 2 passages"):
        flowrun.load(path)
    monkeypatch.setattr(limits, "PASSAGES", 1)
    for name, text, line in ("a.html", HTML, 5), ("a.json", JSON, 18):
        with pytest.raises(FlowError, match=rf"{name}:{line}: .*limit of 1 "):
            flowrun.load(write(text, name))
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(FlowError, match="limit of 256 MB"):
        flowrun.load(path)


def test_a_module_replaces_and_adds_passages(write):
    flow = flowrun.load(write(PLAIN), [write(":: Två\n[[Three]]\n:: Three [end]", "extra.twee")])
    assert list(flow.graph.edges()) == [("Ré", "Två"), ("Två", "Three")]
    assert flow.check().findings == []


@pytest.mark.parametrize(
    ("twee", "code", "words"),
    [
        (":: Start\n[[Cave]]\n\n: Cave [end]\nDark", "broken-link", 'write ":: Cave" at test.twee:4.'),
        (":: Start\n[[Cave]]\n  :: Cave", "broken-link", 'write ":: Cave" at test.twee:3.'),
        (":Start\n[[Cave]]\n:: Cave [end]", "no-start", 'write ":: Start" at test.twee:1.'),
        (": StoryInit\n<<set $a to 1>>\n:: Start [end]", "syntax", 'write ":: StoryInit" at test.twee:1.'),
        (":: Start [end, outcome-x]", "syntax", "Use spaces alone: [end outcome-x]."),
        (":: Start [a,end]", "syntax", "Use spaces alone: [a end]."),
    ],
)
def test_a_slip_in_a_header_is_pointed_out(twee, code, words):
    assert [each.code for each in flow_of(twee).check().findings if words in each.message] == [code]


def test_a_file_whose_only_header_has_one_colon_says_so(write):
    with pytest.raises(FlowError, match=r'a.twee:2: No passages.*":: Start"'):
        flowrun.load(write("\n: Start\nHello", "a.twee"))


def test_a_colon_that_opens_a_line_of_text_and_a_comma_in_a_number_are_no_slips():
    assert found(flow_of(":: Start [end costs-1,000]\nTerm\n: Start of a definition\n:)")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this cap")
@pytest.mark.parametrize(
    ("name", "piece", "count"),
    [("a.html", "<br/>", 2_000_000), ("a.twee", ":: {0}\n<<set $a to {0}>><<if $a>>[[{0}]]<</if>>\n", 60_000)],
    ids=["in a library", "in many small objects"],
)
def test_running_out_of_memory_is_said_plainly(write, name, piece, count):
    import resource

    path = write("".join(map(piece.format, range(count))), name)
    result = run("check", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (80 << 20, 80 << 20)))
    assert (result.returncode, result.stderr) == (2, "flowrun: There is not enough memory for this.\n")
