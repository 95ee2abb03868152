// A column of numbered decisions, each with its choices and their outcomes below it. No line can cross another.
#import "common.typ": *
#show: sheet.with(10pt)

#let wire = 0.8pt + luma(70)
#let drop = 12pt
#let gap = 7pt
#let pad-in = (x: 6pt, y: 4.5pt)

#let down(x, length) = {
  place(dx: x, line(angle: 90deg, length: length - 4pt, stroke: wire))
  place(dx: x, dy: length, polygon(fill: luma(70), (0pt, 0pt), (-2.6pt, -5pt), (2.6pt, -5pt)))
}

// The page of a step, if it is another page than this.
#let elsewhere(number) = if whole {
  let page = locate(anchor(number)).page()
  if page != here().page() { page }
}

#let connector(branch) = context jump(branch.to, text(accent, weight: 600, {
  let page = elsewhere(branch.to)
  [go~to~#branch.to#if page != none [,~p.~#page]]
}))

#let foot(branch) = {
  let words = (if branch.ending { end-mark }, if branch.onward != "" { branch.onward + ":" }, if branch.to > 0 { box(width: 6.2em + 0.5em * str(branch.to).len(), connector(branch)) })
  words.filter(part => part != none).join(" ")
}

#let decision(step, last) = block(width: 100%, spacing: 0pt, radius: 2pt, stroke: if step.ending { heavy } else { 0.9pt + accent }, {
  step-top(step, pad-in, 105)
  if last != none { block(width: 100%, spacing: 0pt, inset: pad-in, stroke: (top: hairline), last) }
})

// The gap below a step, with an arrow from each branch that leads straight on to the next.
#let onward(step, centres) = block(width: 100%, height: drop + 2pt, spacing: 0pt, context for (x, branch) in centres.zip(step.branches) {
  if branch.to == step.number + 1 and elsewhere(branch.to) == none { down(x, drop + 2pt) }
})

#let outline-of(branch) = if branch.ending { heavy } else { 0.7pt + luma(90) }
#let fill-of(branch) = if branch.ending { shade }

// Choices in a row, joined to the decision above, and to the next decision below if they lead there.
#let side-by-side(step) = {
  let branches = step.branches
  let count = branches.len()
  let weights = branches.map(branch => 9 + calc.sqrt(branch.size))
  let full = doc.page.width * 1pt - 2 * doc.page.margin * 1pt
  let room = full - gap * (count - 1)
  let widths = weights.map(weight => room * weight / weights.sum())
  let centres = range(count).map(index => widths.slice(0, index).sum(default: 0pt) + gap * index + widths.at(index) / 2)
  block(width: 100%, height: drop, spacing: 0pt, sticky: true, for x in centres { down(x, drop) })
  let column(branch, index, top, body) = grid.cell(
    x: index,
    y: if top { 0 } else { 1 },
    inset: if top { pad-in + (bottom: 0pt) } else { pad-in },
    fill: fill-of(branch),
    stroke: (x: outline-of(branch)) + if top { (top: outline-of(branch)) } else { (bottom: outline-of(branch)) },
    body,
  )
  block(spacing: 0pt, breakable: false, grid(
    columns: widths,
    column-gutter: gap,
    ..branches.enumerate().map(((index, branch)) => column(branch, index, true, {
      if branch.when != "" or branch.label != "" { par(cue(branch)) }
      prose(branch.text)
    })),
    ..branches.enumerate().map(((index, branch)) => column(branch, index, false, align(bottom, foot(branch)))),
  ))
  onward(step, centres)
}

// Choices as the rows of a table, hung from a line down the left.
#let stacked(step) = {
  let row(branch, last) = block(width: 100%, spacing: 0pt, breakable: branch.size > 600, inset: (left: 12pt), {
    block(width: 100%, spacing: 0pt, inset: (top: 4pt, left: 14pt), stroke: (left: if not last { wire }), {
      place(dx: -14pt, dy: -4pt, curve(stroke: wire, curve.line((0pt, 12.5pt)), curve.line((10pt, 12.5pt))))
      place(dy: 8.5pt, polygon(fill: luma(70), (0pt, 0pt), (-5pt, -2.6pt), (-5pt, 2.6pt)))
      block(width: 100%, spacing: 0pt, inset: pad-in, fill: fill-of(branch), stroke: outline-of(branch), grid(
        columns: if branch.text.len() == 0 { (1fr, 0pt, 8em) } else { (27%, 1fr, 8em) },
        column-gutter: 8pt,
        cue(branch), prose(branch.text), foot(branch),
      ))
    })
  })
  for (index, branch) in step.branches.enumerate() { row(branch, index == step.branches.len() - 1) }
  v(drop)
}

#let top-mark = if doc.page.height == none { context [#metadata(here().position().y.pt())<top>] }

#title[Start at 1. Under each box, take the choice that applies, and go to the number that it gives.]
#for step in doc.steps {
  block(width: 100%, spacing: 0pt, breakable: step.long, {
    top-mark
    let only = step.branches.at(0, default: none)
    if step.branches.len() == 1 and only.text.len() == 0 and not only.ending {
      decision(step, if only.filler and only.when == "" { foot(only) } else [#cue(only): #foot(only)])
      onward(step, (50%,))
    } else {
      decision(step, none)
      if only == none { v(drop) } else if step.side-by-side { side-by-side(step) } else { stacked(step) }
    }
  })
}
#notes()
#top-mark
