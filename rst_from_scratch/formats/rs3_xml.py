"""Parse the XML of .rs3 files, which other tools often do not write well-formed."""

import html.entities
import re
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats.decoding import Warn

NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TAGS = "rst|header|relations|rel|body|segment|group|signals?|sigtypes|sig|secedges?|encoding"


def parse(text: str, warn: Warn) -> Element:
    """The <rst> element. Nothing outside the file is ever opened, and no entity is expanded."""
    text = re.sub(r"<\?xml\s[^<>]*>", "", text)  # decoding has used the declaration; it may be repeated
    try:
        try:
            root: Element = fromstring(text)
        except ParseError:
            root = fromstring(_repair(text, warn))
    except DefusedXmlException:
        raise RSTError("its DOCTYPE declares entities, which are never expanded: remove them") from None
    except ParseError as error:
        cause = ErrorString(error.code) if "</rst>" in text or "<rst" not in text else "the file is cut off"
        raise RSTError(f"line {error.position[0]}: not valid XML: {cause}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # without its namespace
    if root.tag != "rst":
        raise RSTError(f"the outermost element is <{root.tag}>, not <rst>")
    return root


def _repair(text: str, warn: Warn) -> str:
    """Every line stays where it was, so that later errors name the right one."""
    text, end, junk = text.partition("</rst>")
    if re.search(r"<(segment|group)\b", junk):
        raise RSTError("more segments or groups follow </rst>: give each document its own file")
    if junk.strip():
        warn(f"ignored what follows </rst>: {junk.strip()[:30]!r}")
    text, controls = NOT_XML.subn(" ", text)
    if controls:
        warn(f"read {controls} control characters as spaces")
    text = re.sub(r"&(?!#\d+;|#x[0-9a-fA-F]+;|quot;)(\w{1,30};)?", lambda m: _ampersand(m[0]), text)
    text = re.sub(rf"<(?!/?({_TAGS})[\s/>]|[!?])", "&lt;", text)
    text = re.sub(r"<(rel|segment|group)\s[^<>]*>", _rs2_tag, text)
    return re.sub("</(rel|group)>", "", text) + end


def _ampersand(found: str) -> str:
    """HTML's &eacute; is a letter. Any other & stands for itself."""
    return html.escape(html.entities.html5.get(found[1:], found))


def _rs2_tag(tag: re.Match[str]) -> str:
    """RSTTool's older .rs2 leaves numbers unquoted, and <rel> and <group> unclosed."""
    quoted = re.sub(r"""("[^"]*"|'[^']*')|=([\w-]+)""", lambda m: m[1] or f'="{m[2]}"', tag[0])
    return quoted if tag[1] == "segment" or quoted.endswith("/>") else quoted[:-1] + "/>"
