"""The one error and the one warning that the package raises on purpose."""

import warnings


class RSTError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


class RSTWarning(UserWarning):
    """The work was done, but something was guessed, repaired or dropped on the way."""


def warn(message: str) -> None:
    warnings.warn(message, RSTWarning, stacklevel=2)
