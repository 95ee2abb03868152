"""Flows on paper: logic put into words, passages arranged, and pages set."""
