"""Which format a file has, what its document is called, and which files of a folder count."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from rst_from_scratch.errors import RSTError, option, warn
from rst_from_scratch.formats.decoding import one_line

File = str | os.PathLike[str]

WRITABLE = ("dis", "rs3", "rsd", "dep", "json", "edus")
RAW = ("txt", "md")  # text without EDUs
READABLE = (*WRITABLE, "rs4", "conllu", *RAW)
WITH_TREES = ("dis", "rs3", "rsd", "dep", "json", "rs4", "conllu")
TABLES = ("csv", "tsv", "jsonl")  # a text in each row
INPUTS = (*READABLE, *TABLES)
OUTPUTS = (*WRITABLE, "csv")  # this csv has a relation in each row
HTML = re.compile(r"""</?(br|p|div|li|html) ?/?>|<[a-z]+ [a-z-]+=["']""", re.IGNORECASE)
_ALIASES = {"edu": "edus", "rs2": "rs3", "tok": "conllu", "markdown": "md", "ndjson": "jsonl"}
_CONVERTERS = {
    ".html .htm .docx .odt .rtf .epub .tex": "pandoc {} -t plain --wrap=none -o {}.txt",
    ".pdf": "pdftotext {} {}.txt",
    ".doc": "soffice --headless --convert-to txt {}",
    ".xlsx .xls .ods": "soffice --headless --convert-to csv {}",
    ".gz": "gunzip --keep {}",
    ".zip": "unzip {}",
}
_OPENINGS = {
    "rs3": r"<\?xml\s|<rst>",
    "dis": r"\(\s*Root\s*\(",
    "dep": r'\{\s*"root"',
    "json": r'\{\s*"format"',
    "rsd": r"1\t[^\t\n]*\t\d+\t_\t_\t[^\t\n]*\t\d+\t(ROOT|[^\t\n]*_[rm])\t",
    "conllu": r"# *(newdoc|sent_id|text *=)|1\t\S+((\t_){7}|\t[^\d_\s]\S*(\t\S+){6})\t",
    "jsonl": r'\{".*\}\s*\n\{"',
    # Names between tabs, above a line with a tab. Or a header with a column "text".
    "tsv": r'(?i)(([a-z][\w ]{0,30})(\t[\w ]{1,30})+|(.*\t)?"?text"?\t.*|.*\t"?text"?)\s*\n\S.*\t',
    "csv": r'(?i)((.*[,;])?"?text"?[,;]\S.*|.*[,;]"?text"?)\s*\n.*[,;]',
    "edus": r"(.*\n)*.*<S>\s*(\n|$)",
    "rtf": r"\{\\rtf",
}


def as_path(path: object, expected: str = "a path") -> str | Path:
    """With ~ as the home folder. A string stays one, since "chart" names a model and "new/" a folder."""
    if not isinstance(path, str | os.PathLike):
        raise RSTError(f"expected {expected}, not {type(path).__name__}")
    expanded = os.path.expanduser(path)
    return expanded if isinstance(path, str) else Path(expanded)


def format_of(path: File) -> str | None:
    extension = Path(path).suffix[1:].lower()
    return extension if extension in INPUTS else _ALIASES.get(extension)


def choose(format: str | None, verb: str) -> str:
    """The format's own name, if it is one to "read" or to "write"."""
    known = INPUTS if verb == "read" else OUTPUTS
    if format is None:
        raise RSTError(f"the extension does not give the format: add {option('format', '|'.join(known))}")
    name = format.lower().lstrip(".")
    if name not in known:
        raise RSTError(f"cannot {verb} the format {format!r}, only {', '.join(known)}")
    return name


def advice(path: File) -> str:
    """A command that turns this kind of file into one that can be read, or "" if none is known."""
    for suffixes, command in _CONVERTERS.items():
        if Path(path).suffix.lower() in suffixes.split():
            source = shlex.quote(os.fspath(path))
            target = shlex.quote(os.path.splitext(path)[0])
            return f"convert it first: {command.format(source, target)}"
    return ""


def looks_like(text: str) -> str | None:
    """The format that this text has all the signs of, if it is not plain text."""
    opening = text[:5000].lstrip()
    for name, start in _OPENINGS.items():
        if re.match(start, opening):
            return name
    return "html" if HTML.search(text) else None


def stem(path: File) -> str:
    """The document's name: no extension, nor RST-DT's `.out`, SciDTB's `.edu.txt` or a `.txt` before it."""
    name = Path(path).stem if format_of(path) or Path(path).suffix[1:].isalpha() else Path(path).name
    return re.sub(r"(?<=.)(\.out|\.edu\.txt|\.txt)+$", "", name, flags=re.IGNORECASE)


def files_in(
    folder: File, format: str | None = None, *, need_trees: bool = False, mention_others: bool = False
) -> list[Path]:
    """The folder's files of one format or of any, sorted. Hidden files and sub-folders are passed over.

    If all the files have one unknown extension, such as .xml, they are taken to be in `format`.
    `mention_others` warns of the files that are passed over, unless `format` has chosen among them.
    """
    try:
        listed = Path(as_path(folder)).iterdir()
        entries = sorted(path for path in listed if not path.name.startswith((".", "~$")))
    except OSError as error:
        raise RSTError(f"{folder}: cannot list the folder: {error.strerror or error}") from error
    wanted: Sequence[str] = WITH_TREES if need_trees else READABLE
    if format is not None:
        wanted = [format.lower().lstrip(".")]
    files = [path for path in entries if not path.is_dir()]
    files = [path for path in files if path.suffix != ".tok" or not path.with_suffix(".conllu").exists()]
    found = [path for path in files if format_of(path) in wanted]
    others = [path for path in files if format_of(path) not in wanted]
    way_out = next((f"; {advice(path)}" for path in others if advice(path)), "")
    if found:
        if mention_others and others and format is None:
            warn(one_line(f"{folder}: passed over {some([repr(path.name) for path in others])}{way_out}"))
        return found
    kinds = Counter(path.suffix.lower() or "without extension" for path in files)
    if format is not None and len(kinds) == 1 and format_of(files[0]) is None:
        return files
    held = [f"{count} {kind}" for kind, count in kinds.most_common(5)]
    if inner := [f"{path.name}/" for path in entries if path.is_dir()]:
        held.append(f"the sub-folders {some(inner)} (name one of them)")
    what = "files with trees" if need_trees else "files"
    content = f"it holds {', '.join(held)}{way_out}" if held else "it is empty"
    raise RSTError(one_line(f"{folder}: no {what} to read (.{', .'.join(wanted)}); {content}"))


def some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def by_stem(paths: Iterable[Path]) -> dict[str, Path]:
    """Case does not tell two stems apart, because on Windows and macOS it does not tell files apart."""
    found: dict[str, Path] = {}
    for path in paths:
        first = found.setdefault(stem(path).casefold(), path)
        if first != path:
            choices = [option("format", format_of(file)) for file in (first, path)]
            way_out = f"{' or '.join(choices)} picks one format" if len(set(choices)) > 1 else "rename one"
            raise RSTError(f"{first} and {path} share a stem; {way_out}")
    return found


def annotated_files(folder: Path, format: str | None, need_trees: bool = False) -> dict[str, Path]:
    """The files that hold trees, or, unless those are needed, the `.edus` files of a folder that has none."""
    kinds = {format_of(path) for path in folder.glob("[!.]*")}
    if not (format or need_trees) and "edus" in kinds and kinds.isdisjoint(WITH_TREES):
        format = "edus"
    return by_stem(files_in(folder, format, need_trees=True))
