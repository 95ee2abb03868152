// Cards of a real size, one to a page. Each holds as many whole decisions as fit.
#import "card.typ": *
#let size = doc.at("size", default: 9) * 1pt

// A card that stops within a decision says so.
#let folio-or-more = context {
  let (begun, ended) = (<begun>, <ended>).map(mark => query(selector(mark).before(here())).len())
  if begun > ended { text(accent, weight: 700)[#doc.more #arrow#h(1em)] }
  text(dir: ltr, folio)
}
#show: sheet.with(size, small: 6pt, header: "", folio: folio-or-more)
#set par(leading: 0.4em)

#if doc.header != "" { par(text(6pt, faint, doc.header)) }
#title(size: 1.5 * size)
#for step in doc.steps {
  let room = doc.page.width * 1pt / size * 1.9
  context {
    let (top, right, bottom, left) = page.margin
    let height = measure(card(step, room, false), width: page.width - left.length - right.length).height
    let runs-on = height > page.height - top.length - bottom.length
    if runs-on [#pagebreak(weak: true)#metadata(none)<begun>]
    card(step, room, runs-on)
    if runs-on [#metadata(none)<ended>]
  }
}
#notes(size: 6pt)
