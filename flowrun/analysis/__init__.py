"""What can be said of every play at once: faults, coverage and odds."""
