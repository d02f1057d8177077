"""Rebuilding an SVG from plain shapes and text, so that it reads nothing and is quick to draw."""

import re
from math import inf
from xml.etree import ElementTree as ET

from nnsim.core.errors import NnsimError, legible, refusal, require_range
from nnsim.language import tr

MOST_CHARACTERS = 200_000
MOST_ELEMENTS = 3000
MOST_NUMBERS = 15_000  # in its shapes, each copy counted; a letter counts as ten
LONGEST_SHAPE = 3000  # numbers; the time to draw one grows with their square
MOST_DASHES = 200_000  # by a generous guess
LARGEST = 100_000
DEEPEST = 20
SVG, _XLINK = "http://www.w3.org/2000/svg", "{http://www.w3.org/1999/xlink}"
_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
_GRADIENTS = {"linearGradient", "radialGradient"}
_ELEMENTS = {*_SHAPES, *_GRADIENTS, "g", "defs", "text", "tspan", "marker", "stop", "clipPath"}
_UNSEEN = {"title", "desc", "metadata", "style"}
_EFFECTS = {"filter", "mask", "marker", "marker-mid"}
_MEASURES = re.compile(
    r"d|points|[cdfr]?[xy][12]?|r|width|height|viewBox|transform|.*-(width|size)"
)
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


def safe_svg(text: str) -> tuple[str, float, float]:
    """With its width and height in pixels."""
    require_range(tr("An SVG's length"), len(text), 1, MOST_CHARACTERS)
    if "<!ENTITY" in text or "<!ATTLIST" in text:
        raise _unwanted("<!ENTITY>")
    try:
        root = ET.fromstring(text.strip())
    except (ET.ParseError, ValueError) as error:
        raise refusal("The SVG is damaged ({reason}). Correct it.", reason=error) from None
    if _tag(root) != "svg":
        raise refusal("A picture must be an SVG, a PNG or a JPEG. Convert it.")
    if any(_tag(x) == "style" and not _is_trivial(x.text or "") for x in root.iter()):
        raise _unwanted("<style>")
    copy = _Copier(root).copy(root, "svg")
    box = _numbers(copy.get("viewBox", ""))[2:]
    stated = [_pixels(copy.attrib.pop(side, "")) for side in ("width", "height")]
    if len(box) != 2:
        copy.set("viewBox", "0 0 {} {}".format(*(box := stated)))
    if not min(box) > 0:
        raise refusal('The SVG has no size. Give it one, such as viewBox="0 0 360 200".')
    width = stated[0] or box[0]
    require_range(tr("A picture's height"), height := width * box[1] / box[0], 0.1, LARGEST)
    copy.set("xmlns", SVG)
    copy.attrib.setdefault("fill", "currentColor" if "currentColor" in text else "black")
    return ET.tostring(copy, "unicode"), width, height


class _Copier:
    def __init__(self, root: ET.Element) -> None:
        self._named = {element.get("id"): element for element in root.iter()}
        self._elements = self._numbers = self._squares = 0
        self._dashes = 0.0

    def copy(
        self, element: ET.Element, tag: str, depth: int = 0, dash: float = inf, stroke: str = "none"
    ) -> ET.Element:
        """`dash`, the length of a dash and its gap, and `stroke` are as inherited."""
        require_range(tr("The depth of an SVG's groups"), depth, 0, DEEPEST)
        copy = ET.Element(tag, attributes := _attributes(element))
        if pattern := attributes.get("stroke-dasharray"):
            dash = _dash(pattern)
        stroke = attributes.get("stroke", stroke)
        if tag in _SHAPES and stroke == "none":
            copy.set("stroke-width", "0")  # or Qt's PDF outlines it
        self._count(attributes, dash, len(element.text or "") if tag in ("text", "tspan") else 0)
        link, children = attributes.get("href"), list(element)
        if tag == "use":
            copy.tag, children = "g", [self._target(link or "", _SHAPES)]
            move = "translate({} {})".format(*(copy.attrib.pop(key, "0") for key in "xy"))
            copy.set("transform", f"{copy.get('transform', '')} {move}".strip())
        elif link is not None:
            children = list(self._target(link, _GRADIENTS))  # for its colours
        copy.attrib.pop("href", None)
        copy.text = element.text
        for child in children:
            if (name := _tag(child)) in _UNSEEN or "}" in name:
                continue
            if name not in (*_ELEMENTS, "use"):
                raise _unwanted(f"<{name}>")
            copy.append(self.copy(child, name, depth + 1, dash, stroke))
            copy[-1].tail = child.tail
            self._count_text(child.tail)
            if tag == "use":
                copy[-1].attrib.pop("id", None)
        if tag in ("marker", "clipPath"):  # drawn again for each shape that names it
            inside = "".join(ET.tostring(child, "unicode") for child in copy)
            if len(copy) > 3 or len(inside) > 500 or re.search(r"url|dash|<[gt]", inside):
                raise refusal("Make the SVG's <{tag}> of up to three small, plain shapes.", tag=tag)
        return copy

    def _target(self, link: str, kinds: set[str]) -> ET.Element:
        target = self._named.get(link[1:]) if link.startswith("#") else None
        if target is None or _tag(target) not in kinds:
            raise refusal(
                "An SVG may link only to a shape or gradient of its own. Remove the link."
            )
        return target

    def _count_text(self, text: str | None) -> None:
        self._numbers += 10 * len((text or "").strip())

    def _count(self, attributes: dict[str, str], dash: float, letters: int) -> None:
        measures = (value for key, value in attributes.items() if _MEASURES.fullmatch(key))
        largest = max(numbers := _numbers(" ".join(measures)) or [0])
        require_range(tr("A number in an SVG"), largest, 0, LARGEST)
        self._elements += 1
        self._numbers += len(numbers) + 10 * letters + sum(map(len, attributes.values())) // 50
        self._squares += len(numbers) ** 2
        self._dashes += (len(numbers) + 50 * letters) * largest / dash
        require_range(tr("The number of an SVG's elements"), self._elements, 0, MOST_ELEMENTS)
        tangled = self._squares > LONGEST_SHAPE**2
        if tangled or self._numbers > MOST_NUMBERS or self._dashes > MOST_DASHES:
            raise refusal("The SVG is too intricate to draw quickly. Simplify it, or use a PNG.")


def _tag(element: ET.Element) -> str:
    return element.tag.removeprefix(f"{{{SVG}}}")


def _attributes(element: ET.Element) -> dict[str, str]:
    """Those of its `style` among them."""
    found = {key.removeprefix(_XLINK): value for key, value in element.items()}
    for rule in found.pop("style", "").split(";"):
        key, _, value = rule.partition(":")
        found[key.strip()] = value.strip()
    for key, value in found.items():
        if key in _EFFECTS and value != "none":
            raise _unwanted(key)
        if "url" in value.lower() and not re.fullmatch(r"url\(#[\w.:-]+\)", value):
            raise refusal(
                "An SVG may link only to a shape or gradient of its own. Remove the link."
            )
    usable = re.compile(r"(?!on|xml|style)[A-Za-z][A-Za-z0-9-]*")
    return {key: value for key, value in found.items() if usable.fullmatch(key)}


def _is_trivial(style_sheet: str) -> bool:
    """It only shapes the ends and corners of lines, as that of any Matplotlib figure does."""
    return bool(re.fullmatch(r"(\*\{(stroke-line\w+:\w+;?)*\})?", re.sub(r"\s", "", style_sheet)))


def _numbers(text: str) -> list[float]:
    """Without their signs."""
    return [float(number) for number in _NUMBER.findall(text)]


def _dash(pattern: str) -> float:
    if pattern == "none":
        return inf
    lengths = _numbers(pattern)
    if not re.fullmatch(r"[\d.,\spx]+", pattern) or not any(lengths):
        raise _unwanted(f'stroke-dasharray="{pattern[:20]}"')
    return 2 * sum(lengths) / len(lengths)


def _pixels(length: str) -> float:
    """0 if it is not stated, or is a percentage."""
    match = _NUMBER.match(length)
    return float(match[0]) * _PIXELS.get(length[match.end() :], 0) if match else 0


def _unwanted(what: str) -> NnsimError:
    return refusal("An SVG here cannot use {what}. Remove it, or use a PNG.", what=legible(what))
