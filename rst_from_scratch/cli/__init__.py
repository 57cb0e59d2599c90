"""The command line. `main` runs one command and turns every way of ending into an exit status."""

import atexit
import gc
import os
from collections.abc import Sequence

# The matrices are small, so more threads only compete, above all under --jobs.
THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(args: Sequence[str] | None = None) -> int:
    """0 for success, 1 for bad input, 2 for a wrong command line, 130 after Ctrl-C."""
    _tune_process()
    try:
        return _run(args)
    except KeyboardInterrupt:
        return 130


def _tune_process() -> None:
    """Only the command line does this: a library must leave its caller's process alone."""
    if not any(name in os.environ for name in THREAD_SETTINGS):
        os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))  # NumPy reads them once, as it loads
    gc.set_threshold(50_000)  # little here forms cycles, so look for them seldom,
    atexit.register(gc.freeze)  # and not at all on the way out
    bytes(30_000_000)  # once it has freed so large a block, glibc keeps smaller ones for reuse


def _run(args: Sequence[str] | None) -> int:
    import click

    from rst_from_scratch.cli import console
    from rst_from_scratch.cli.program import program
    from rst_from_scratch.errors import RSTError

    try:
        with console.warnings_to(console.warning):
            return program.main(args, "rst-from-scratch", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "rst-from-scratch"
        console.error(f"{' '.join(error.format_message().split())} (see {command} --help)")
        return 2
    except click.Abort:
        console.error("interrupted")
        return 130
    except (RSTError, OSError) as error:
        console.error(str(error))
    except MemoryError:
        console.error("out of memory")
    return 1
