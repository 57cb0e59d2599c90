"""Documents, their trees, and the ways to score them. Plain Python: no NumPy here."""
