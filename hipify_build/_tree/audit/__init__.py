"""Findings about the plan as a whole."""
