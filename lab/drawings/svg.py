"""The few SVG shapes that the guide's pictures are made of."""

Point = tuple[float, float]

INK, FAINT, BLUE, RED, GREEN = "#1c2430", "#8791a0", "#1467c2", "#d5372b", "#1d8a4a"


def element(tag: str, content: object = "", **attributes: object) -> str:
    words = (f'{name.replace("_", "-")}="{_short(value)}"' for name, value in attributes.items())
    return f"<{tag} {' '.join(words)}>{content}</{tag}>\n"


def _short(value: object) -> object:
    return f"{value:.1f}" if isinstance(value, float) else value


def line(*points: Point, colour: str = INK, width: float = 2, fill: str = "none", **more: object) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return element("polyline", points=corners, stroke=colour, stroke_width=width, fill=fill, **more)


def box(x: float, y: float, width: float, height: float, fill: str, stroke: str = INK, **more: object) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, stroke=stroke, **more)


def dot(x: float, y: float, radius: float, fill: str, stroke: str = "none") -> str:
    return element("circle", cx=x, cy=y, r=radius, fill=fill, stroke=stroke)


def text(x: float, y: float, words: object, anchor: str = "middle", size: int = 15, colour: str = INK) -> str:
    return element("text", words, x=x, y=y + size * 0.35, text_anchor=anchor, font_size=size, fill=colour)


def sheet(width: int, height: int, title: str, parts: list[str]) -> str:
    content = f"\n<title>{title}</title>\n" + box(0, 0, width, height, "white", "none") + "".join(parts)
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    return element("svg", content, xmlns="http://www.w3.org/2000/svg", font_family="sans-serif", **size)
