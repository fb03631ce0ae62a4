"""A second opinion from Hypothesis."""
