"""Rhetorical Structure Theory discourse parsing, from scratch."""
