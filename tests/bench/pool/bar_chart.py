"""Grouped bars as SVG."""

from xml.sax.saxutils import escape

LEFT, TOP, WIDTH, BAR, GAP = 215, 40, 420, 16, 14


def bar_chart(title, groups, highlighted="lbsh"):
    """`groups` maps each group's name to its bars' names and values. A line marks the value 1."""
    scale = WIDTH / max(value for bars in groups.values() for value in bars.values())
    parts, y = [], TOP
    for group, bars in groups.items():
        parts.append(f'<text x="8" y="{y + 12}" font-weight="bold">{escape(group)}</text>')
        for name, value in bars.items():
            colour = "#1b6ac9" if name == highlighted else "#aab2bb"
            parts += [f'<text x="{LEFT - 6}" y="{y + 12}" text-anchor="end">{escape(name)}</text>',
                      f'<rect x="{LEFT}" y="{y + 1}" width="{value * scale:.0f}" height="{BAR - 2}" fill="{colour}"/>',
                      f'<text x="{LEFT + value * scale + 5:.0f}" y="{y + 12}">{value:.2f}</text>']
            y += BAR
        y += GAP
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 45}" height="{y}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="8" y="20" font-size="14" font-weight="bold">{escape(title)}</text>', *parts,
        f'<path d="M{LEFT + scale:.0f} {TOP - 6}V{y - GAP + 6}" stroke="black" stroke-dasharray="3"/>', "</svg>\n"])
