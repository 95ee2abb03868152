// What every layout shares: the page, the title, and prose.
#let doc = json(bytes(sys.inputs.document))
#let fonts = json(bytes(sys.inputs.fonts))

#let ink = luma(25)
#let grey = luma(95)
#let accent = rgb("#1d4f7a")
#let tint = rgb("#e9f0f6")
#let shade = luma(236)
#let hairline = 0.5pt + luma(150)
#let heavy = 1.6pt + ink

// The bits are those of flowrun.program.prose.
#let span((words, style, href)) = {
  if style == 0 and href == "" { return words }
  if style.bit-and(1) != 0 { words = strong(words) }
  if style.bit-and(2) != 0 { words = emph(words) }
  if style.bit-and(4) != 0 { words = underline(words) }
  if style.bit-and(8) != 0 { words = strike(words) }
  if style.bit-and(64) != 0 { words = text(grey, words) }
  if style.bit-and(128) != 0 { words = text(accent, weight: 600, words) }
  if href == "" { words } else { link(href, underline(words)) }
}

#let cell(spans) = spans.map(span).join()

#let prose(blocks) = for (kind, lines) in blocks {
  if kind == "table" {
    let wordy = lines.any(line => line.slice(1).any(spans => spans.map(span => span.at(0).len()).sum(default: 0) > 8))
    table(
      columns: lines.first().len(),
      align: (x, _) => if x == 0 or wordy { left } else { center },
      inset: (x: 0.4em, y: 0.33em),
      stroke: hairline,
      ..lines.map(line => line.map(cell)).flatten(),
    )
  } else {
    let items = lines.map(line => line.map(cell).join(" "))
    if kind == "paragraph" { par(items.join(linebreak())) }
    else if kind == "heading" { block(sticky: true, strong(items.join(linebreak()))) }
    else if kind == "bullet" { list(..items) }
    else if kind == "number" { enum(..items) }
    else if kind == "quote" { pad(left: 1em, items.join(linebreak())) }
    else { line(length: 100%, stroke: hairline) }
  }
}

#let anchor(number) = label("step" + str(number))

// A volume of a long document knows nothing of other pages: see flowrun/paper/binding.py.
#let whole = "pages-before" not in doc
#let jump(number, body) = link(if whole { anchor(number) } else { "flowrun:" + str(number) }, body)

// A step's number and name, which is also its bookmark and the target of links to it.
#let step-heading(step) = [#heading[#text(accent, weight: 700, str(step.number))#h(0.55em)#" "#step.name]#anchor(step.number)]

#let end-mark = text(weight: 700)[■~End.]

// A step's head and text. Text of at most `room` characters, with the name, shares the head's line.
#let step-top(step, inset, room) = {
  let brief = step.brief != false and step.brief <= room
  block(spacing: 0pt, inset: 0.5pt, sticky: true, block(width: 100%, inset: inset, radius: 1.5pt, fill: if step.ending { shade } else { tint }, grid(
    columns: if brief { (auto, 1fr, auto) } else { (1fr, 0pt, auto) },
    step-heading(step), if brief { pad(left: 1.2em, prose(step.text)) }, if step.ending { end-mark },
  )))
  if step.text.len() > 0 and not brief { block(width: 100%, spacing: 0pt, inset: inset, prose(step.text)) }
}

// What takes a branch: its condition, and then its label.
#let cue(branch) = {
  let label = if not branch.filler or branch.when == "" { branch.label } else { "" }
  text(weight: 600, (branch.when, label).filter(words => words != "").join(": "))
}

// A branch as one paragraph, where its text allows.
#let run-in(branch) = {
  let onward = if branch.onward != "" { emph(branch.onward + ".") }
  if branch.text.any(((kind, _)) => kind != "paragraph") { return par(cue(branch)) + prose(branch.text) + onward }
  let lines = branch.text.map(((_, lines)) => lines.map(line => line.map(cell).join()).join(" "))
  let lead = if branch.when != "" or branch.label != "" {
    let said = if branch.filler { branch.when } else { branch.label }
    cue(branch) + if (lines.len() > 0 or onward != none) and not said.ends-with(regex("[.!?:…]")) { strong(".") }
  }
  (lead, ..lines, if branch.ending { end-mark }, onward).filter(part => part != none).join(" ")
}

#let sheet(size, body) = {
  let folio = if whole { context counter(page).display("1 / 1", both: true) } else { context doc.pages-before + here().page() }
  let margin = doc.page.margin * 1pt
  set document(title: doc.title, date: none)
  set text(font: fonts, size: size, fill: ink, weight: 400, fallback: false, ligatures: false, hyphenate: false)
  set par(leading: 0.5em, spacing: 0.62em, linebreaks: "simple")
  set block(spacing: 0.62em)
  show heading: it => text(size: size, weight: 600, it.body)
  set page(
    width: doc.page.width * 1pt,
    height: doc.page.height * 1pt,
    margin: (x: margin, top: margin, bottom: margin + 12pt),
    footer-descent: 9pt,
    footer: text(9pt, grey)[#doc.short-title · Source: #doc.footer #h(1fr) #folio],
  )
  body
}

#let title(hint) = if doc.at("pages-before", default: 0) == 0 { block(below: 10pt, width: 100%, {
  text(19pt, weight: 700, doc.title)
  v(2pt)
  prose(doc.summary)
  par(text(grey, hint))
  if doc.inputs.len() > 0 {
    let blank = box(width: 3.2em, height: 1.15em, stroke: (bottom: 0.6pt + ink))
    par(doc.inputs.map(((name, value)) => box[#name:~#if value == "" { blank } else { strong(value) }]).join([ #h(1em) ]))
  }
  prose(doc.preparation)
}) }

#let notes() = if doc.notes.len() > 0 { block(above: 12pt, text(9pt, grey, prose(doc.notes))) }
