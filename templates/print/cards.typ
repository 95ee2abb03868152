// Compact cards in columns, one for each decision.
#import "card.typ": *
#show: sheet.with(9pt)
#set par(leading: 0.42em)

#title()
#columns(doc.columns, gutter: 8pt, {
  for step in doc.steps { card(step, 58, step.long) }
  notes()
})
