// The map, a part to a page. Links and their targets are laid over each drawing.
#import "common.typ": *
#show: sheet.with(10pt)

#for part in doc.parts {
  page(flipped: part.turned, grid(
    rows: (24pt, 24pt, 1fr),
    columns: 100%,
    with-logo(20pt, grid(columns: (1fr, auto), align: bottom, display(doc.short-title, size: 15pt, fill: accent), heading(part.name))),
    layout(room => drawing(doc.legend.svg, width: calc.min(room.width, doc.legend.width * 0.9pt))),
    layout(room => {
      let (across, down) = part.size
      let unit = calc.min(part.scale * 1pt, room.height / down)
      align(center, block(width: across * unit, height: down * unit, {
        drawing(part.svg, width: 100%)
        for (number, x, y) in part.anchors { place(top + left, dx: x * unit, dy: y * unit)[#metadata(none)#anchor(number)] }
        for (number, x, y, width, height) in part.links {
          place(top + left, dx: x * unit, dy: y * unit, link(anchor(number), box(width: width * unit, height: height * unit)))
        }
      }))
    }),
  ))
}
