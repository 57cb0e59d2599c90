"""From bytes to text, lines and JSON values, in the same way for every format. Also the limits."""

import io
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, TextIO, get_args

from rst_from_scratch.errors import RSTError, warn

Warn = Callable[[str], None]

MAX_BYTES = 32 * 2**20
MAX_EDUS = 50_000

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # decoding turns a stray byte into one of these surrogates
# Common letters and quotes of Mac OS Roman that are rare on Windows, where café didn’t becomes cafŽ didnÕt.
_MAC_ROMAN = re.compile(
    rb"[\x87-\x90\x98\x9a-\x9f\xc9\xca\xd0-\xd5\xdb]|[a-z][\x91\x93\x95\xa7]|[\x80\x86][a-z]{3}"
)
_DECLARATION = re.compile(  # XML's own, or the one in RSTTool's header
    rb"""\s*<(?:\?xml[^>]*encoding|(?:\?xml|rst)\b.*?<encoding\s+name)\s*=\s*["'](?!utf)([\w.-]+)""",
    re.IGNORECASE | re.DOTALL,
)


@contextmanager
def named(where: object) -> Iterator[Warn]:
    """Puts a file's name before an error, or else before the warnings that were collected."""
    notes: list[str] = []
    try:
        yield notes.append
    except OSError as error:
        raise RSTError(f"{where}: cannot read: {error.strerror or error}") from error
    except RSTError as error:
        raise RSTError(one_line(f"{where}: {error}")) from None
    for note in dict.fromkeys(notes):
        warn(one_line(f"{where}: {note}"))


def check_count(edus: int) -> None:
    if edus > MAX_EDUS:
        raise RSTError(f"more than {MAX_EDUS:,} EDUs, which is the limit: split the document")


def decode(data: bytes | str, warn: Warn) -> str:
    """The text without its byte order mark. Line ends stay as they are."""
    if len(data) > MAX_BYTES:
        raise RSTError(f"larger than {MAX_BYTES // 2**20} MB, which is the limit: split the document")
    text = data if isinstance(data, str) else _as_text(io.BytesIO(data), warn).read()
    text = text.lstrip("\ufeff")
    if not text.strip():
        raise RSTError("it is empty")
    if bad := _NOT_TEXT.search(text):
        raise RSTError(f"line {line_at(text, bad.start())}: binary data or half a character, not text")
    return text


def lines_from_start(file: TextIO) -> Iterator[str]:
    """With their ends. Files that were joined have byte order marks on later lines too."""
    file.seek(0)
    return (line.lstrip("\ufeff") for line in file)


@contextmanager
def open_text(path: str | os.PathLike[str], warn: Warn) -> Iterator[TextIO]:
    """A file of any size, checked to its end. A pipe is kept in memory, so that it can be read again."""
    with open(path, "rb") as file:
        seekable = file if file.seekable() else io.BytesIO(file.read())
        with _as_text(seekable, warn) as text:
            yield text


def _as_text(file: BinaryIO, warn: Warn) -> TextIO:
    encoding = _encoding_of(file.read(MAX_BYTES), warn)
    try:
        text = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
        for count, line in enumerate(lines_from_start(text), 1):
            if _NOT_TEXT.search(line):
                raise RSTError(f"line {count}: binary data, or not valid {encoding}: save it as UTF-8")
    except (UnicodeError, LookupError):
        raise RSTError(f"cut off, or not in the encoding {encoding!r}: save it as UTF-8") from None
    text.seek(0)
    return text


def _encoding_of(data: bytes, warn: Warn) -> str:
    """What chardet finds. An older encoding than Unicode's is a guess, unless the file declares it."""
    from chardet import EncodingEra, detect

    found = detect(data, max_bytes=max(len(data), 1), encoding_era=EncodingEra.MODERN_WEB)
    encoding = found["encoding"]
    if encoding is None and found["mime_type"] != "application/octet-stream":
        raise RSTError(f"it is not plain text, but {found['mime_type']}")
    if encoding and encoding.lower().startswith("utf"):
        return encoding
    if encoding is None or (data.isascii() and "2022" not in encoding):
        return "utf-8"  # a control character makes chardet take ASCII for something else
    if declared := _DECLARATION.match(data):  # Windows says Latin-1 when it means 1252
        return re.sub("(?i)^(iso-?8859-1|latin-?1)$", "cp1252", declared[1].decode())
    as_utf8 = data.decode("utf-8", "replace")
    strays = as_utf8.count("\ufffd")
    beyond_ascii = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    place = f"line {line_at(as_utf8, as_utf8.find(chr(0xFFFD)))}"
    if beyond_ascii >= 2 * strays > 0:
        raise RSTError(f"{place}: a stray byte in UTF-8 text: correct it, and save it as UTF-8")
    # One curly quote or accent gives chardet little confidence, and so do tags in a long file.
    is_western = data.decode(encoding, "replace") == data.decode("cp1252", "replace")
    is_sure = found["confidence"] >= (0.2 if len(data) < 1000 else 0.03)
    may_be_mac = 2 * len(_MAC_ROMAN.findall(data)) >= strays > 0
    if may_be_mac or not (is_western or is_sure):
        raise RSTError(f"{place} is not UTF-8, and its encoding is not clear: save it as UTF-8")
    warn(f"{place} is not UTF-8: read as {encoding}")
    return encoding


def lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves a form feed or U+2028 inside its line."""
    return re.split(r"\r{1,2}\n|\r|\n", text)


def line_at(text: str, offset: int) -> int:
    return len(lines(text[:offset]))


def one_line(message: str) -> str:
    """Messages quote the file, which may hold line breaks and terminal escapes."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)


def json_value(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = "the file is cut off" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at")
        raise RSTError(f"line {error.lineno}, column {error.colno}: not valid JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise RSTError("the JSON is nested too deeply, or holds an enormous number") from None


def field(record: Any, key: str, where: str, kind: Any) -> Any:
    """One value of a JSON object. Its `kind` is a type, or several such as `int | None`."""
    if not isinstance(record, dict) or key not in record:
        raise RSTError(f'{where} has no "{key}"')
    value = record[key]
    kinds = get_args(kind) or [kind]
    if type(value) not in kinds:
        raise RSTError(f'{where}: "{key}" should be {kinds[0].__name__}, not {type(value).__name__}')
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise RSTError(f'{where}: a \\u escape in "{key}" stands for half a character')
    return value
