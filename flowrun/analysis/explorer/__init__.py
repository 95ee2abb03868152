"""Every state that play can reach, for the checks and the odds alike. docs/architecture.md gives the plan."""
