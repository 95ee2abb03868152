"""How likely each outcome of a flow is."""
