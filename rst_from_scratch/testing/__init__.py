"""Hypothesis strategies and invariants for property-testing any RST parser. Needs the `test` extra."""
