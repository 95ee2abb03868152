// One decision, with a row for each choice.
#import "common.typ": *

#let inset = (x: 0.45em, y: 0.75em - 4.1pt)
#let arrow = if doc.backwards [←] else [→]

#let row(branch) = {
  let fill = if branch.ending != none { paint(branch.ending).row }
  let to = if branch.to > 0 { jump(branch.to, text(accent, weight: 700)[#arrow~#branch.to]) }
  (grid.cell(fill: fill, run-in(branch)), grid.cell(fill: fill, align: end + horizon, inset: inset + (x: 0.3em), to))
}

// Text of at most `room` characters, with the name, shares the head's line.
#let card(step, room, breakable) = {
  let (fill, line, ink: words) = paint(step.shape)
  let dark = words != ink
  let brief = step.brief != false and step.brief <= room and not dark and step.ending == none
  let weight = if step.ending == none { 0.7pt } else { 1.4pt }
  block(width: 100%, below: 0.55em, breakable: breakable, fill: blank, inset: weight / 2, stroke: weight + line, radius: (top: 2pt), {
    block(width: 100%, spacing: 0pt, sticky: true, inset: inset, radius: (top: 1.5pt), fill: if step.shape == "step" { band } else { fill }, {
      set text(words)
      let head = step-heading(step, if dark { words } else { accent })
      grid(
        columns: (1fr, auto),
        if brief { box(head) + h(0.8em) + " " + step.text.first().at(1).first().map(cell).join() } else { head },
        if dark and step.ending != none { end-mark(step.ending, colour: words, ground: fill) } else if step.ending != none { end-mark(step.ending) },
      )
    })
    if step.text.len() > 0 and not brief { block(width: 100%, spacing: 0pt, inset: inset, prose(step.text)) }
    block(spacing: 0pt, grid(columns: (1fr, auto), inset: inset, stroke: (top: hairline), ..step.branches.map(row).flatten()))
  })
}
