// A gamebook: every passage is a numbered section.
#import "common.typ": *
#show: sheet.with(10pt)

#let turn(branch) = if branch.to > 0 { jump(branch.to, text(accent, weight: 600)[turn~to~#branch.to]) }

#let ways(step) = {
  let rows = step.branches.map(branch => (run-in(branch), turn(branch)))
  grid(columns: (1fr, auto), column-gutter: 0pt, inset: (y: 3.2pt, left: 8pt), align: (left, right + bottom), stroke: (top: 0.3pt + luma(190)), ..rows.flatten())
}

#title[Start at 1. Read the section, take the line that applies, and turn to its number.]
#columns(2, gutter: 20pt, {
  for step in doc.steps {
    block(width: 100%, below: 13pt, breakable: step.long, {
      block(width: 100%, sticky: true, inset: (y: 4pt, x: 3pt), fill: if step.ending { shade }, stroke: (top: if step.ending { heavy } else { 0.8pt + accent }), below: 4pt, {
        step-heading(step)
        if step.ending [#h(1fr)#end-mark]
      })
      pad(x: 3pt, {
        prose(step.text)
        ways(step)
      })
    })
  }
  notes()
})
