"""Units of length, in points."""

POINTS = {"mm": 72 / 25.4, "cm": 720 / 25.4, "in": 72, "pt": 1}
