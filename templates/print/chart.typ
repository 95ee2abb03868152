// The flowchart. Its shapes come as SVG, and its lines of text, links and bookmarks are laid over them.
#import "inputs.typ": anchor, doc, fonts, heading-fonts
#set document(title: doc.title, date: none)
#set text(font: fonts, lang: doc.language, dir: ltr, fallback: false, ligatures: false, hyphenate: false, top-edge: "baseline", bottom-edge: "baseline")
#show heading: none

// The bits are those of flowrun.program.prose.
#let span((words, style, href, ink), size) = {
  let set-words = text(
    words,
    font: if style.bit-and(doc.display) != 0 { heading-fonts } else { fonts },
    size: size * 1pt,
    fill: rgb(ink),
    weight: if style.bit-and(1) != 0 { doc.heavy } else { 400 },
    style: if style.bit-and(2) != 0 { "italic" } else { "normal" },
  )
  if style.bit-and(4) != 0 or href != "" { set-words = underline(set-words) }
  if style.bit-and(8) != 0 { set-words = strike(set-words) }
  if href == "" { set-words } else { link(href, set-words) }
}

#for sheet in doc.pages {
  let (width, height) = sheet.size.map(side => side * 1pt)
  page(width: width, height: height, margin: 0pt, {
    place(pdf.artifact(image(bytes(sheet.svg), format: "svg", width: width, height: height)))
    place(heading(sheet.name))
    for (x, y, size, spans) in sheet.lines {
      let line = text(dir: if doc.backwards { rtl } else { ltr }, align(start, spans.map(each => span(each, size)).join()))
      place(dx: x * 1pt - if doc.backwards { 2 * width } else { 0pt }, dy: y * 1pt, box(width: 2 * width, line))
    }
    for (id, x, y) in sheet.anchors { place(dx: x * 1pt, dy: y * 1pt)[#metadata(none)#anchor(id)] }
    for (id, x, y, across, down) in sheet.links {
      place(dx: x * 1pt, dy: y * 1pt, link(anchor(id), box(width: across * 1pt, height: down * 1pt)))
    }
  })
}
