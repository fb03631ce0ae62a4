// Lays out the pack that `typeset.py` describes. All words arrive as data, so none is ever read as markup.
#let pack = json(bytes(sys.inputs.pack))
#let two = pack.languages.len() > 1
#let small = pack.paper == "a5"
#let (accent, quiet, faint) = (rgb("#1f4e5f"), luma(80), luma(200))

#set document(title: pack.title, date: datetime(..pack.date))
#set text(font: "Libertinus Serif", size: if small and two { 8.5pt } else if small or two { 9.5pt } else { 10.5pt })
#set text(lang: pack.languages.first())
#set par(leading: 0.5em, spacing: 0.7em)
#set list(indent: 0.2em, spacing: 0.6em)
#set enum(spacing: 0.9em, numbering: n => text(accent, strong[#n.]))
#set page(paper: pack.paper, margin: if small { (x: 12mm, top: 14mm, bottom: 18mm) } else { (x: 20mm, y: 22mm) })

#show heading: set text(accent)
#show heading.where(level: 1): it => block(
  above: 1.6em, below: 0.8em, width: 100%, sticky: true, inset: (bottom: 0.35em), stroke: (bottom: 1pt + accent),
  text(1.1em, it.body),
)
#let subtitle(body) = block(above: 0em, below: 0.6em, sticky: true, text(accent, strong(body)))
#show heading.where(level: 2): it => subtitle(text(0.92em, it.body))

#let draw(node, bookmarks: false) = {
  if type(node) == str { return node }
  let inner(nodes) = nodes.map(draw.with(bookmarks: bookmarks)).join()
  let (kind, classes) = (node.kind, node.classes)
  let body = if kind not in ("table", "bullet_list", "enumerated_list", "definition_list") { inner(node.children) }
  if "place" in classes {
    body = node.children.map(each => if type(each) != str and each.kind == "inline" [· #draw(each)] else { draw(each) }).join()
  }
  if "kind" in classes { body = text(0.85em, accent, strong(body)) }
  else if "here" in classes { body = text(accent, body) }
  else if "caution" in classes { body = emph(body) }
  else if "quiet" in classes or "place" in classes { body = text(0.9em, quiet, body) }
  if "badge" in classes { body = text(0.85em, accent)[(#body)] }
  if "lang" in node { body = text(lang: node.lang, body) }

  if kind == "title" {
    heading(level: 2, outlined: false, bookmarked: bookmarks, body)
  } else if kind == "subtitle" {
    block(above: 0.9em, subtitle(body))
  } else if kind == "paragraph" {
    if "kind" in classes or "place" in classes { block(sticky: true, above: 0.9em, below: 0.5em, body) } else { par(body) }
  } else if kind == "bullet_list" {
    list(..node.children.map(item => inner(item.children)))
  } else if kind == "enumerated_list" {
    enum(start: node.start, ..node.children.map(item => inner(item.children)))
  } else if kind == "definition_list" {
    for (term, meaning) in node.children.map(item => item.children) {
      block(spacing: 0.5em, [#text(quiet, inner(term.children))#node.colon#inner(meaning.children)])
    }
  } else if kind == "table" {
    let cell(it, head: false) = table.cell(
      colspan: it.colspan, rowspan: it.rowspan, breakable: false, fill: if head or it.heads_row { luma(238) },
      if head { strong(inner(it.children)) } else { inner(it.children) },
    )
    set par(spacing: 0.45em)
    if node.caption != "" { block(sticky: true, below: 0.5em, text(0.9em, quiet, node.caption)) }
    text(0.95em, hyphenate: true, table(
      columns: node.columns, stroke: 0.4pt + faint, inset: (x: 0.45em, y: 0.4em),
      ..if node.head != () { (table.header(..node.head.map(cell.with(head: true))),) },
      ..node.body.map(cell),
    ))
  } else if "amendment" in classes or kind == "block_quote" {
    let bar = if kind == "block_quote" { faint } else { accent }
    block(width: 100%, inset: (left: 0.7em, y: 0.3em), stroke: (left: 1.5pt + bar), body)
  } else if kind == "strong" { strong(body) }
  else if kind == "emphasis" { emph(body) }
  else if kind == "superscript" { super(body) }
  else { body }
}

// Draws one entry in each language. What fits on a page stays together.
#let entry(it) = layout(area => {
  let sides = it.versions.zip(pack.languages).enumerate().map(((at, (nodes, language))) => {
    text(lang: language, nodes.map(draw.with(bookmarks: at == 0)).join())
  })
  let height(body) = measure(body, width: area.width).height / page.height
  let whole(body, most) = block(breakable: height(body) > most, width: 100%, body)
  let beside = grid(columns: (1fr,) * sides.len(), gutter: 1.6em, ..sides)
  // Two tables side by side would break at different rows.
  if it.wide or (it.has_table and height(beside) > 0.45) {
    sides.map(side => whole(side, 0.7)).join(v(0.6em))
  } else { whole(beside, 0.45) }
})

#let each-language(texts, separator) = texts.dedup().join(separator)

#page({
  set align(center)
  v(1.2fr)
  for (at, title) in pack.cover.titles.dedup().enumerate() {
    block(below: 1.5em, text(if at == 0 { 2.7em } else { 1.8em }, accent, weight: "bold", title))
  }
  line(length: 30%, stroke: 1pt + accent)
  v(0.8em)
  for words in pack.cover.subtitles.dedup() { block(below: 0.7em, text(1.35em, words)) }
  v(1em)
  for words in pack.cover.notes.dedup() { block(width: 85%, words) }
  v(1fr)
  if pack.cover.code != none {
    image(bytes(pack.cover.code), format: "svg", width: if small { 42mm } else { 55mm }, alt: pack.cover.address)
    block(each-language(pack.cover.invitations, linebreak()))
    link(pack.cover.address, text(0.9em, accent, pack.cover.address))
  }
  v(1fr)
  for words in pack.cover.credits.dedup() { block(spacing: 0.6em, text(0.85em, quiet, words)) }
})

#set page(footer: context {
  set text(0.85em, quiet)
  grid(columns: (1fr, auto), gutter: 2em, pack.title, counter(page).display("1 / 1", both: true))
})

#if pack.chapters.len() > 1 {
  show outline.entry: set block(above: 0.7em)
  heading(outlined: false, bookmarked: false, each-language(pack.contents, " · "))
  outline(title: none, depth: 1)
}

#for chapter in pack.chapters {
  heading(level: 1, each-language(chapter.titles, " · "))
  let body = for (at, each) in chapter.entries.enumerate() {
    let titled = each.versions.flatten().first().kind == "section"
    block(above: if at > 0 and titled { 1.7em } else { 1em }, width: 100%, entry(each))
  }
  let roomy = not (small or two or chapter.entries.any(each => each.wide))
  if chapter.dense and roomy and chapter.entries.len() > 6 { columns(2, gutter: 1.6em, body) } else { body }
}
