// What every layout shares: the theme, the page, the title, and prose.
#import "inputs.typ": anchor, doc, fonts, heading-fonts

#let (ink, faint, accent, band, blank) = ("ink", "faint", "accent", "band", "box").map(name => rgb(doc.colours.at(name)))
#let hairline = 0.5pt + rgb(doc.colours.line)
#let paint(shape) = doc.paints.at(shape).pairs().map(((part, colour)) => (part, rgb(colour))).to-dict()
#let display(body, ..style) = text(font: heading-fonts, weight: 700, ..style, body)
#let drawing(svg, ..style) = image(bytes(svg), format: "svg", ..style)

// As large as its pixels ask for, up to the room that there is.
#let fitted(picture, width, height, alt: none) = {
  let scale = calc.min(0.75pt, width / picture.width, height / picture.height)
  drawing(picture.svg, width: picture.width * scale, alt: alt)
}

#let illustration(picture, words) = if picture.icon { box(drawing(picture.svg, height: 1em, alt: words), baseline: 0.15em) } else {
  let tallest = calc.min(170, doc.page.height / 2.5) * 1pt
  box(width: 100%, inset: (y: 2pt), layout(room => align(center, fitted(picture, room.width, tallest, alt: words))))
}

// The bits are those of flowrun.program.prose.
#let span((words, style, href)) = {
  if style == 0 and href == "" { return words }
  if style.bit-and(256) != 0 { return illustration(doc.pictures.at(href), words) }
  if style.bit-and(1) != 0 { words = strong(words) }
  if style.bit-and(2) != 0 { words = emph(words) }
  if style.bit-and(4) != 0 { words = underline(words) }
  if style.bit-and(8) != 0 { words = strike(words) }
  if style.bit-and(64) != 0 { words = text(faint, words) }
  if href == "" { words } else { link(href, underline(words)) }
}

#let cell(spans) = spans.map(span).join()

// Typst would narrow all columns alike, even past a long word. Here each gets its longest word, and a share of the rest.
#let tabulated(lines) = layout(room => {
  let wordy = lines.any(line => line.slice(1).any(spans => spans.map(span => span.at(0).len()).sum(default: 0) > 8))
  let with-columns(columns) = table(
    columns: columns,
    align: (x, _) => if x == 0 or wordy { start } else { center },
    inset: (x: 0.36em, y: 0.33em),
    stroke: hairline,
    ..lines.map(line => line.map(cell)).flatten(),
  )
  let count = lines.first().len()
  if measure(with-columns(count)).width <= room.width { return with-columns(count) }
  let widths(pieces) = range(count).map(at => {
    let texts = lines.map(line => pieces(line.at(at).map(span => span.at(0)).sum(default: ""))).flatten()
    (measure(strong(texts.sorted(key: str.len).last())).width + 0.76em.to-absolute()).pt()
  })
  let least = widths(words => if words.len() < 7 { words } else { words.split(regex("[ \u{200b}-]")) })
  let wanted = widths(words => words).zip(least).map(((most, least)) => calc.max(most - least, 0.01))
  let spare = calc.max(0, room.width.pt() - least.sum())
  with-columns(least.zip(wanted).map(((least, more)) => (least + spare * more / wanted.sum()) * 1fr))
})

#let prose(blocks) = for (kind, lines) in blocks {
  if kind.ends-with("table") {
    set text(7pt) if kind == "fine table"
    tabulated(lines)
  } else {
    let items = lines.map(line => line.map(cell).join(" "))
    if kind == "paragraph" { par(items.join(linebreak())) }
    else if kind == "heading" { block(sticky: true, strong(items.join(linebreak()))) }
    else if kind == "bullet" { list(..items) }
    else if kind == "number" { enum(..items) }
    else if kind == "quote" { pad(x: 1em, items.join(linebreak())) }
    else { line(length: 100%, stroke: hairline) }
  }
}

// A volume of a long document knows nothing of other pages: see flowrun/paper/binding.py.
#let whole = "pages-before" not in doc
#let jump(number, body) = link(if whole { anchor(number) } else { "flowrun:" + str(number) }, body)

// A step's number and name, which is also its bookmark and the target of links to it.
#let step-heading(step, colour) = {
  let number = [#text(colour, weight: 700, str(step.number))#h(0.4em)#" "]
  let name = step.name.map(cell).join([#" "#linebreak()])
  // A grid hangs further lines under the name. It is slow, so a name that cannot wrap does without.
  [#heading(if step.wraps { grid(columns: 2, number, name) } else { number + name })#anchor(step.number)]
}

// A tick, a cross or a square, as in the chart.
#let end-mark(mood, colour: auto, ground: blank) = {
  let colour = if colour == auto { paint(mood).sign } else { colour }
  let stroke(..points) = place(left + top, curve(stroke: 0.13em + ground, curve.move(points.at(0)), ..points.pos().slice(1).map(curve.line)))
  let sign = box(width: 0.9em, height: 0.9em, baseline: 0.13em, fill: colour, radius: if mood == "bad" { 22% } else { 50% }, {
    if mood == "good" { stroke((24%, 52%), (43%, 70%), (76%, 32%)) }
    else if mood == "bad" { stroke((28%, 28%), (72%, 72%)) + stroke((28%, 72%), (72%, 28%)) }
    else { place(center + horizon, square(size: 0.36em, fill: ground)) }
  })
  box(text(colour, weight: 700)[#sign~#doc.end])
}

// A branch as one paragraph, where its text allows.
#let run-in(branch) = {
  let cue = if branch.cue != "" { text(weight: 650, branch.cue) }
  let last = (if branch.ending != none { end-mark(branch.ending) }, if branch.onward != "" { emph(branch.onward) })
  last = last.filter(part => part != none).join([ · ])
  if branch.text.any(((kind, _)) => kind != "paragraph") { return par(cue) + prose(branch.text) + last }
  let lines = branch.text.map(((_, lines)) => lines.map(line => line.map(cell).join()).join(linebreak()))
  if branch.onward != "" and branch.ending == none and not branch.stopped { last = [· #last] }
  (cue, ..lines, last).filter(part => part != none).join(" ")
}

// A rule that tapers to a point, in an ornate theme.
#let flourish = if doc.ornate {
  let (root, tip) = if doc.backwards { (100%, 0%) } else { (0%, 100%) }
  block(width: 100%, height: 1.8pt, spacing: 4pt, place(left, polygon(fill: accent, (root, 0pt), (tip, 0.9pt), (root, 1.8pt))))
}

#let folio = if whole { context counter(page).display("1 / 1", both: true) } else { context doc.pages-before + here().page() }

#let sheet(size, body, small: 9pt, clearance: 0pt, header: doc.header, folio: text(dir: ltr, folio)) = {
  let (top, right, bottom, left) = doc.page.margins.pairs().map(((side, room)) => (side, room * 1pt)).to-dict()
  let type(body) = {
    set text(font: fonts, size: size, fill: ink, weight: 400, fallback: false, ligatures: false, hyphenate: false)
    set text(lang: doc.language, dir: if doc.backwards { rtl } else { ltr })
    set par(leading: 0.5em, spacing: 0.62em, linebreaks: "simple")
    body
  }
  show: type
  set document(title: doc.title, date: none)
  set block(spacing: 0.62em)
  show heading: it => display(it.body, size: size)
  show "☐": box(inset: (x: 0.12em), baseline: 0.15em, box(width: 0.95em, height: 0.95em, fill: blank, stroke: 0.6pt + faint))
  let head = if header != "" { text(small, faint, header) }
  let foot = text(small, faint, grid(columns: (1fr, auto), column-gutter: 1em, text(weight: if doc.credited { 650 } else { 400 }, doc.footer), folio))
  context {
    let room(body) = if body == none { 0pt } else { measure(body, width: doc.page.width * 1pt - left - right).height + 0.8 * small }
    set page(
      width: doc.page.width * 1pt,
      height: doc.page.height * 1pt,
      margin: (top: top + room(head), right: right, bottom: bottom + room(foot) + clearance, left: left),
      background: if not doc.bare { context pdf.artifact(drawing(doc.backdrops.at(int(page.flipped)), width: 100%, height: 100%)) },
      header: head,
      header-ascent: 0.8 * small,
      footer: foot,
      footer-descent: 0.8 * small + clearance,
    )
    body
  }
}

#let with-logo(height, body) = if doc.logo == none { body } else {
  let scale = calc.min(height / doc.logo.height, doc.page.width * 0.2pt / doc.logo.width)
  grid(columns: (auto, 1fr), column-gutter: 7pt, align: horizon, pdf.artifact(drawing(doc.logo.svg, width: doc.logo.width * scale)), body)
}

#let title(size: 19pt) = if doc.at("pages-before", default: 0) == 0 { block(below: 1.1em, width: 100%, {
  with-logo(1.5 * size, display(doc.title, size: size, fill: accent))
  if doc.ornate { flourish } else { v(1pt) }
  prose(doc.summary)
  context par(text(faint, calc.min(text.size, 10pt), doc.hint))
  if doc.inputs.len() > 0 {
    let space = box(width: 3.2em, height: 1.15em, stroke: (bottom: 0.6pt + ink))
    par(doc.inputs.map(((name, value)) => box[#name:~#if value == "" { space } else if "☐" in value { value.replace(" ☐", "  ☐") } else { strong(value) }]).join([ #h(1em) ]))
  }
  prose(doc.preparation)
}) }

#let in-type(size, body) = {
  set text(size)
  show heading: it => display(it.body, size: size)
  body
}

// Where to break a run of heights into that many columns of at most `room`, or none if they cannot hold it.
#let breaks-for(heights, count, room) = {
  let (breaks, used) = ((), 0pt)
  for (at, height) in heights.enumerate() {
    if used + height > room { (breaks, used) = (breaks + (at,), 0pt) }
    used += height
  }
  if breaks.len() < count and calc.max(..heights) <= room { breaks }
}

// What fits on one page gets the largest of the sizes that does, in even columns. `set-at` gives the items for a size.
#let in-columns(head, gutter, gap, set-at) = context {
  let width = page.width - page.margin.left.length - page.margin.right.length
  let room = page.height - page.margin.top.length - page.margin.bottom.length - 18pt
  let column = (width - (doc.columns - 1) * gutter) / doc.columns
  let (size, breaks) = (doc.sizes.last() * 1pt, ())
  for tried in if whole and doc.steps.len() <= 40 { doc.sizes } else { () } {
    let heights = set-at(tried).map(item => measure(in-type(tried * 1pt, item), width: column).height + gap * tried * 1pt)
    let room = room - measure(in-type(tried * 1pt, head), width: width).height
    let shares = range(21).map(step => room - (room - heights.sum() / doc.columns) * step / 20).filter(share => share <= room)
    let fitting = shares.map(share => breaks-for(heights, doc.columns, share)).filter(found => found != none)
    if fitting != () {
      (size, breaks) = (tried * 1pt, fitting.last())
      break
    }
  }
  in-type(size, head)
  in-type(size, columns(doc.columns, gutter: gutter, for (at, item) in set-at(size / 1pt).enumerate() {
    if at in breaks { colbreak() }
    block(spacing: gap * size, item)
  }))
}

#let notes(size: 9pt) = if doc.notes.len() > 0 { block(inset: (top: 0.5em), text(size, faint, prose(doc.notes))) }
