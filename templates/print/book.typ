// A gamebook: every passage is a numbered section.
#import "common.typ": *
#show: sheet.with(10pt, clearance: 8pt)

#let turn(branch) = if branch.to > 0 { jump(branch.to, text(accent, weight: 650, branch.turn)) }

#let ways(step) = {
  let rows = step.branches.map(branch => (none, run-in(branch), none, turn(branch)))
  grid(columns: (8pt, 1fr, 8pt, auto), inset: (y: 0.7em - 3.7pt), align: (start, start, start, end + bottom), stroke: (top: 0.3pt + hairline.paint), ..rows.flatten())
}

#let head(step) = {
  let ends = step.ending != none
  let rule = if ends { 1.6pt + paint(step.ending).sign } else if not doc.ornate { 0.8pt + accent }
  block(width: 100%, sticky: true, below: if step.text == () { 0.1em } else { 0.4em }, {
    block(width: 100%, spacing: 0pt, inset: (y: 0.4em, x: 3pt), fill: if ends { paint(step.ending).row }, stroke: (top: rule), {
      set text(accent) if doc.ornate
      let last = if ends { end-mark(step.ending) } else if step.passes { grid.cell(align: bottom, turn(step.branches.first())) }
      grid(columns: (1fr, auto), column-gutter: 8pt, step-heading(step, accent), last)
    })
    if doc.ornate and not ends { pad(x: 3pt, top: -4pt, flourish) }
  })
}

#let section(step) = block(width: 100%, breakable: step.long, {
  head(step)
  if step.text != () or (step.branches != () and not step.passes) { pad(x: 3pt, prose(step.text) + ways(step)) }
})

#in-columns(title(), 20pt, 1.3, _ => (..doc.steps.map(section), notes()))
