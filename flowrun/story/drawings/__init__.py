"""Flowcharts drawn in other tools, as stories.

Each of `formats/` gives a Drawing of what its tool shows. `placement` reads what only positions tell, `conventions`
what people mean by the shapes, and `passages` writes the result as a Story.
"""
