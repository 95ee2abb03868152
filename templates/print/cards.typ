// Compact cards in two columns, one for each decision.
#import "common.typ": *
#show: sheet.with(9pt)
#set par(leading: 0.42em)

#let pad-in = (x: 4pt, y: 3pt)

#let row(branch) = {
  let fill = if branch.ending { shade }
  (
    grid.cell(fill: fill, run-in(branch)),
    grid.cell(fill: fill, align: right + horizon, if branch.to > 0 { jump(branch.to, text(accent, weight: 700)[→~#branch.to]) }),
  )
}

#let card(step) = block(width: 100%, below: 5pt, breakable: step.long, stroke: if step.ending { heavy } else { 0.8pt + accent }, radius: 2pt, {
  step-top(step, pad-in, 62)
  block(spacing: 0pt, grid(columns: (1fr, auto), inset: pad-in, stroke: (top: hairline), ..step.branches.map(row).flatten()))
})

#title[Start at card 1. Take the line that applies, and go to the card that it points to.]
#columns(2, gutter: 8pt, {
  for step in doc.steps { card(step) }
  notes()
})
