"""One training loop for every model, and the files that it writes. Nothing here imports a parser."""
