"""The rules of play: one pure step, and the walks that are made of steps."""
