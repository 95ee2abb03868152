"""How a table's ranges are written. The compiler and the story script both read them by these patterns."""

NUMBER = r"[-+]?[0-9]{1,15}(?:\.[0-9]{1,15})?"
DASHES = "[−–—]"
THOUSANDS = r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)"
SEPARATOR = r",|(?<=\d)/(?=\d)"
THE_REST = ("else", "other", "otherwise")
SPAN = rf"({NUMBER})(?:\s*(?:-|\.\.|to)\s*({NUMBER}))?"
# Ranges with one end, by how a key must compare with it.
OPEN = {
    ">=": rf"(?:>=|≥)\s*({NUMBER})|({NUMBER})\s*(?:\+|or (?:more|higher|above|over|greater|better))",
    "<=": rf"(?:<=|≤)\s*({NUMBER})|({NUMBER})\s*(?:-|or (?:less|lower|below|under|fewer|worse))",
    ">": rf">\s*({NUMBER})",
    "<": rf"<\s*({NUMBER})",
}
FOR_SCRIPT = {
    "number": NUMBER,
    "dashes": DASHES,
    "thousands": THOUSANDS,
    "separator": SEPARATOR,
    "theRest": THE_REST,
    "span": SPAN,
    "open": OPEN,
}
