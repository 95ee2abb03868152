// Compact cards in columns, one for each decision.
#import "card.typ": *
#show: sheet.with(9pt)
#set par(leading: 0.7em - 2.5pt)

#in-columns(title(), 8pt, 0.55, size => (..doc.steps.map(step => card(step, 520 / size, step.long)), notes()))
