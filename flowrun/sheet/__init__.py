"""A flow as a reader with no computer follows it: first as steps that can be run, and then in words."""
