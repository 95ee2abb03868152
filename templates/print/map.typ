// The map, a part to a page. Links and their targets are laid over each drawing.
#import "common.typ": *
#show: sheet.with(10pt)

#let picture(svg, width) = image(bytes(svg), format: "svg", width: width)

#for part in doc.parts {
  let unit = part.scale * 1pt
  let (first, last) = part.range
  page(flipped: part.turned, {
    block(height: 20pt, below: 2pt, {
      text(15pt, weight: 700, doc.title.clusters().slice(0, count: calc.min(40, doc.title.clusters().len())).join())
      h(1fr)
      heading(if doc.parts.len() > 1 [Boxes #first to #last] else [Map])
    })
    picture(doc.legend.svg, doc.legend.width * 1pt)
    align(center, block(above: 10pt, width: part.size.at(0) * unit, height: part.size.at(1) * unit, {
      picture(part.svg, 100%)
      for (number, x, y) in part.anchors { place(top + left, dx: x * unit, dy: y * unit)[#metadata(none)#anchor(number)] }
      for (number, x, y, width, height) in part.links {
        place(top + left, dx: x * unit, dy: y * unit, link(anchor(number), box(width: width * unit, height: height * unit)))
      }
    }))
  })
}
