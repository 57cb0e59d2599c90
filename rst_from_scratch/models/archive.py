"""The container of model files and checkpoints: a NumPy .npz of arrays with a JSON header, and no pickle."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from rst_from_scratch.errors import RSTError, option
from rst_from_scratch.formats.atomic import write_atomically
from rst_from_scratch.nn.operations import Array

VERSIONS = {"model": (1, 2, 3), "checkpoint": (1,)}  # see model_file.py


def write_archive(path: str | Path, kind: str, header: dict[str, Any], arrays: dict[str, Array]) -> None:
    """The same contents give the same bytes. A checkpoint is written every epoch, so it is not compressed."""
    header = {"format": f"rst-from-scratch {kind}", "version": 1} | header
    arrays = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)} | arrays
    content = io.BytesIO()
    (np.savez_compressed if kind == "model" else np.savez)(content, **arrays)
    write_atomically(path, content.getvalue())


def read_archive(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, Array]]:
    foreign = RSTError(f"{path}: not a {kind} file of rst-from-scratch")
    try:
        with open(path, "rb") as file:
            if file.read(2) != b"PK":
                raise foreign
            with zipfile.ZipFile(file) as archive:
                if "header.npy" not in archive.namelist():
                    raise foreign
                # Each member is read to its end, because only then is its checksum tested.
                arrays = {
                    name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                    for name in archive.namelist()
                }
        header = json.loads(arrays.pop("header").tobytes())
    except RSTError:
        raise
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise RSTError(f"{path}: cannot read the {kind}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError) as error:
        raise RSTError(f"{path}: the {kind} file is damaged or cut off ({error})") from error
    if not isinstance(header, dict) or header.get("format") != f"rst-from-scratch {kind}":
        raise foreign
    if header.get("version") not in VERSIONS[kind]:
        raise RSTError(
            f"{path}: {kind} format {header.get('version')} is not one that this release reads "
            f"(up to {VERSIONS[kind][-1]}): upgrade rst-from-scratch"
        )
    return header, arrays


@contextmanager
def claim(output: str | Path, overwrite: bool) -> Iterator[None]:
    """Find out before training that a model would replace a file, cannot be written, or is another run's."""
    from filelock import FileLock, Timeout  # late: parsing needs no lock

    if os.path.basename(output) in ("", "-") or os.path.isdir(output):
        raise RSTError(f"{output}: the output must name the model's file, such as mine.npz")
    if os.path.exists(output) and not os.access(output, os.W_OK):
        raise RSTError(f"{output}: cannot write a model file there")
    if os.path.exists(output) and not overwrite:
        raise RSTError(f"{output}: it exists: add {option('overwrite')} to replace it")
    path = Path(f"{os.path.realpath(output)}.lock")
    try:
        held = FileLock(path).acquire(timeout=0)  # the system lets go of it if the process is killed
    except Timeout as error:
        raise RSTError(f"{output}: another run holds {path.name}: choose another output") from error
    except OSError as error:
        raise RSTError(f"{output}: cannot write a model file there: {error.strerror}") from error
    try:
        with held:
            yield
    finally:
        with suppress(OSError):
            path.unlink()
