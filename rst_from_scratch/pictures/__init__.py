"""Trees for people to look at: in the terminal, as figures, and as a web page."""
