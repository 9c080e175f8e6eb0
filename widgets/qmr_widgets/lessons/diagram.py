"""Small belief networks, drawn with causes above their effects."""

import math
from collections.abc import Mapping

import ipywidgets as widgets
from markupsafe import Markup

from qmr_lab.teaching import BeliefNetwork

from ..charts.style import BLUE, GREY, ORANGE
from ..kit.style import stylesheet
from ..kit.text import Prose, html

WIDTH, ROW = 400, 68
LETTER, BOX_HEIGHT = 7.5, 30
NODE = (
    '<g transform="translate({} {})">'
    '<rect x="{}" y="{}" width="{}" height="{}" rx="15" fill="{}33" stroke="{}"/>'
    '<text dy="5" text-anchor="middle" fill="currentColor">{}</text></g>'
)
ARROW = (
    '<path transform="translate({} {}) rotate({})" d="M{} 0H0l-9 -4v8l9 -4" '
    'stroke="currentColor" fill="currentColor"/>'
)


def show_networks(networks: Mapping[str, BeliefNetwork]) -> widgets.Box:
    """Networks side by side, by caption. Diseases are orange, findings blue and hidden states grey."""
    figures = [Prose(html("<b>{}</b>{}", caption, _drawing(it))) for caption, it in networks.items()]
    return widgets.Box([stylesheet(), *figures], _dom_classes=["qmr", "qmr-columns", "qmr-diagrams"])


def _places(network: BeliefNetwork) -> dict[str, tuple[float, float]]:
    """Each node lies one row below its lowest parent."""
    depth: dict[str, int] = {}
    for name, (parents, _) in network.nodes.items():
        depth[name] = max((depth[parent] + 1 for parent in parents), default=0)
    places: dict[str, tuple[float, float]] = {}
    for name, level in depth.items():
        peers = [peer for peer in depth if depth[peer] == level]
        places[name] = WIDTH * (peers.index(name) + 0.5) / len(peers), ROW * level + BOX_HEIGHT
    return places


def _drawing(network: BeliefNetwork) -> Markup:
    places, shapes = _places(network), []
    for name, (x, y) in places.items():
        for parent_x, parent_y in map(places.__getitem__, network.nodes[name][0]):
            inset = (x - parent_x) / 6  # keeps apart the arrows that share a node
            across, down = x - parent_x - 2 * inset, y - parent_y - BOX_HEIGHT
            angle, length = math.degrees(math.atan2(down, across)), math.hypot(across, down)
            shapes.append(html(ARROW, x - inset, y - BOX_HEIGHT / 2, angle, -length))
        colour = ORANGE if name in network.diseases else BLUE if name in network.findings else GREY
        width = LETTER * (len(name) + 3)
        box = -width / 2, -BOX_HEIGHT / 2, width, BOX_HEIGHT
        shapes.append(html(NODE, x, y, *box, colour, colour, name))
    height = max(y for _, y in places.values()) + BOX_HEIGHT
    arcs = "; ".join(
        f"{parent} to {name}" for name, (parents, _) in network.nodes.items() for parent in parents
    )
    frame = '<svg viewBox="0 0 {} {}" role="img" aria-label="Arrows from {}">{}</svg>'
    return html(frame, WIDTH, height, arcs, Markup().join(shapes))
