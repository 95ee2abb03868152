"""What lies under everything on a page, as SVG: the paper's colour, and the theme's border in the margins."""

from flowrun.theme.model import Margins, Theme


def backdrop(theme: Theme, width: float, height: float, margins: Margins, top: float = 0) -> str:
    """`top` is where the page starts, in a picture of several."""
    colours = theme.colours
    parts = [f'<rect y="{top:.2f}" width="{width:.2f}" height="{height:.2f}" fill="{colours.paper}"/>']
    unit = min(1, min(margins) / 28)
    if theme.border == "none" or not unit:
        return parts[0]

    def sides(gap: float) -> tuple[float, float, float, float]:
        """That far outside the margins: the left, the top, the right and the bottom."""
        out = gap * unit
        return (
            margins.left - out,
            top + margins.top - out,
            width - margins.right + out,
            top + height - margins.bottom + out,
        )

    def rule(gap: float, notch: float, ink: str, weight: float) -> str:
        left, upper, right, lower = (round(side, 2) for side in sides(gap))
        size = round(notch * unit, 2)
        arc = f"A{size} {size} 0 0 0"
        data = (
            f"M{left + size} {upper}H{right - size}{arc} {right} {upper + size}"
            f"V{lower - size}{arc} {right - size} {lower}"
            f"H{left + size}{arc} {left} {lower - size}V{upper + size}{arc} {left + size} {upper}Z"
        )
        return f'<path d="{data}" fill="none" stroke="{ink}" stroke-width="{weight * max(unit, 0.6):.2f}"/>'

    def lozenge(x: float, y: float, across: float, down: float, fill: str) -> str:
        wide, tall = round(across * unit, 2), round(down * unit, 2)
        return f'<path d="M{x - wide:.2f} {y:.2f}l{wide} {-tall}l{wide} {tall}l{-wide} {tall}Z" fill="{fill}"/>'

    if theme.border == "line":
        return parts[0] + rule(10, 0, colours.accent, 0.8)
    parts += rule(13, 8, colours.accent, 1.3), rule(10, 7.5, colours.line, 0.6)
    left, upper, right, lower = sides(12.5)
    for y in (upper, lower):
        parts += (lozenge(x, y, 3.4, 3.4, colours.accent) for x in (left, right))
        middle = (left + right) / 2
        parts.append(lozenge(middle, y, 34, 7, colours.paper))
        parts += (lozenge(middle + step * unit, y, 3.2, 2.2, colours.line) for step in (-13, 13))
        parts.append(lozenge(middle, y, 7, 4.4, colours.accent))
    return "".join(parts)


def drawing(content: str, width: float, height: float) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.2f} {height:.2f}">{content}</svg>'
