"""From bytes to text, lines and JSON values, in the same way for every format. Also the limits."""

import codecs
import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from rst_from_scratch.errors import RSTError

Warn = Callable[[str], None]

MAX_BYTES = 32 * 2**20
MAX_EDUS = 50_000

_BOMS = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word or zip file",
    b"\xd0\xcf\x11\xe0": "a Word file",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a gzip file",
}
_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}


def check_count(edus: int) -> None:
    if edus > MAX_EDUS:
        raise RSTError(f"more than {MAX_EDUS:,} EDUs, which is the limit: split the document")


def decode(data: bytes | str, warn: Warn) -> str:
    """The text without its byte order mark. Line ends stay as they are."""
    if len(data) > MAX_BYTES:
        raise RSTError(f"larger than {MAX_BYTES // 2**20} MB, which is the limit: split the document")
    text = (data if isinstance(data, str) else _decode(data, warn)).lstrip("\ufeff")
    if not text.strip():
        raise RSTError("it is empty")
    if bad := re.search("[\0\ud800-\udfff]", text):
        raise RSTError(f"line {line_at(text, bad.start())}: binary data, not text")
    return text


def _decode(data: bytes, warn: Warn) -> str:
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise RSTError(f"it is {kind}, not plain text")
    marked = next((encoding for mark, encoding in _BOMS.items() if data.startswith(mark)), None)
    if encoding := marked or _declared(data):
        try:
            latin = codecs.lookup(encoding).name == "iso8859-1"  # which Windows says when it means 1252
            return data.decode(encoding).translate(_WINDOWS if latin else {})
        except UnicodeError as error:
            place = getattr(error, "start", 0)
            raise RSTError(f"byte {place}: not valid {encoding}: cut off, damaged or binary") from None
        except LookupError:
            raise RSTError(f"line 1: unknown encoding {encoding!r}") from None
    if b"\0" in data:
        return _unmarked_utf16(data)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if len(re.findall(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]", data)) > len(data) / 100:
        raise RSTError("binary data, not text")
    warn(f"line {line} is not UTF-8: read as Windows-1252, so check the accents")
    text = data.decode("utf-8", "surrogateescape")  # each stray byte becomes U+DC00 + byte
    strays = len(re.findall("[\udc80-\udcff]", text))
    if len(re.findall("[^\0-\x7f]", text)) > 2 * strays:  # UTF-8 with a few foreign bytes pasted in
        return text.translate({0xDC00 + byte: letter for byte, letter in _WINDOWS.items()})
    return data.removeprefix(codecs.BOM_UTF8).decode("latin-1").translate(_WINDOWS)


def _declared(data: bytes) -> str | None:
    """An XML declaration's encoding. If these bytes spell "UTF-16", they are not UTF-16."""
    found = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", data[:200], re.IGNORECASE)
    return found[1].decode() if found else None


def _unmarked_utf16(data: bytes) -> str:
    """Zero bytes are halves of UTF-16's ASCII letters, or else a sign of binary data."""
    readings = {encoding: data[:20_000].decode(encoding, "ignore") for encoding in ("utf-16-le", "utf-16-be")}
    encoding = max(readings, key=lambda name: _plainness(readings[name]))
    sample, text = readings[encoding], data.decode(encoding, "replace")
    odd = any(unicodedata.category(c) in ("Cc", "Co") and not c.isspace() for c in sample)
    if odd or _plainness(sample) <= (0, len(sample) / 2) or text.encode(encoding) != data:
        raise RSTError(f"byte {data.index(0)}: binary data, not text")
    return text


def _plainness(text: str) -> tuple[int, int]:
    return text.count(" ") + text.count("\n"), sum(map(str.isascii, text))


def lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves a form feed or U+2028 inside its line."""
    return re.split(r"\r{1,2}\n|\r|\n", text)


def line_at(text: str, offset: int) -> int:
    return len(lines(text[:offset]))


def number(field: str, what: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", field.strip()):
        raise RSTError(f"{what} should be a number, not {field[:30]!r}")
    return int(field)


def json_value(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = "the file is cut off" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at")
        raise RSTError(f"line {error.lineno}, column {error.colno}: not valid JSON: {cause}") from None
    except UnicodeEncodeError:
        raise RSTError("a \\u escape stands for half a character") from None
    except (RecursionError, ValueError):
        raise RSTError("the JSON is nested too deeply, or holds an enormous number") from None
    return value


def field(record: Any, key: str, where: str, *kinds: type) -> Any:
    """One value of a JSON object, of one of these types."""
    if not isinstance(record, dict) or key not in record:
        raise RSTError(f'{where} has no "{key}"')
    if type(record[key]) not in kinds:
        raise RSTError(f'{where}: "{key}" should be {kinds[0].__name__}, not {type(record[key]).__name__}')
    return record[key]
