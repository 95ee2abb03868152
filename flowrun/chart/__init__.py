"""The flowchart: copy is folded into a figure, which is placed, measured, routed, spaced, cut into pages and drawn."""
