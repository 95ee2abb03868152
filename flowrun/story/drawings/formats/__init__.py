"""A module for each format, whose `read(text, file)` gives the Drawings of a file."""
