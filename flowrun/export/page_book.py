"""The gamebook that a page holds, for print and for readers without scripts."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup, escape

from flowrun.paper.headings import headed
from flowrun.paper.steps import Branch, arranged
from flowrun.prose_html import Dress, cell_html, prose_html
from flowrun.sheet.copy import Copy
from flowrun.text import capitalised
from flowrun.theme.model import Theme


def book_sections(copy: Copy, theme: Theme, dress: Dress) -> Iterator[Markup]:
    """They are most of a large page, and a template would take three times as long over them."""
    steps, prose = arranged(copy.sections, copy.start, folding=False), partial(prose_html, dress=dress)
    numbers = {step.key: number for number, step in enumerate(steps, 1)}
    the_end = f"<p><strong>{escape(theme.say('The end'))}</strong></p>"

    def item(branch: Branch) -> str:
        when, label = capitalised(branch.way.when), branch.way.label
        cue = f"{when}: {label}" if when and label else when or label
        told = f"<p><strong>{escape(cue)}</strong></p>{prose(branch.text)}" if branch.text or not branch.target else ""
        if not branch.target:
            return f"<li>{told}</li>"
        number = numbers[branch.target]
        words = _followed_by("" if told else cue, theme.say("turn to {number}", number=number))
        return f'<li>{told}<a href="#s{number}">{escape(words)}</a></li>'

    for number, (_, section, branches) in enumerate(steps, 1):
        lines, text = headed(section)
        heading = f"<h2>{number}. {'<br>'.join(cell_html(line, dress) for line in lines)}</h2>"
        ending = the_end if section.ending else ""
        ways = f'<ul class="ways">{"".join(map(item, branches))}</ul>' if branches else ""
        yield Markup(f'<section id="s{number}">{heading}{prose(text)}{ending}{ways}</section>\n')


def _followed_by(cue: str, turn: str) -> str:
    if not cue:
        return capitalised(turn)
    return f"{cue} {capitalised(turn)}" if cue[-1] in ".!?؟…" else f"{cue}: {turn}"
