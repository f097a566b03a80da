"""How every figure looks, and how it is saved.

    with style.drawing():
        figure, axes = style.new(style.SINGLE, 2.6)
        axes.plot(x, y)
        picture = style.save(figure, folder, "scree", {"x": x, "y": y}, "What it shows.")

Text is never read as mathtext, so users' names are safe in any label. For the same reason, use
`logarithmic` for a log axis: matplotlib's own tick labels for one are mathtext.
"""

import base64
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from pretreat.data.dataset import Axis
from pretreat.io.writing import NamedColumns, write_columns
from pretreat.reporting import fonts, tooltips

SINGLE, DOUBLE = 3.5, 7.2
"""A journal's column and page widths, in inches."""
DPI = 300

BLUE, ORANGE, GREEN, PINK, AMBER, SKY = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
)  # fmt: skip
INK, GREY, PALE = "#1f2933", "#7b8794", "#d9dee4"
PALETTE = (BLUE, ORANGE, GREEN, PINK, AMBER, SKY, INK, GREY)
"""Okabe and Ito's colours, which stay apart in every common form of colour blindness."""
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
LIMIT: dict[str, Any] = {"color": GREY, "lw": 0.7, "ls": "--", "zorder": 1}
RING: dict[str, Any] = {"marker": "o", "markersize": 7.5, "fillstyle": "none", "c": INK, "ls": ""}

_SETTINGS: dict[Any, Any] = {
    "font.sans-serif": [fonts.OWN, "Arial", "Helvetica"],
    "font.size": 7.5,
    "text.parse_math": False,
    "text.color": INK,
    "text.hinting": "no_hinting",
    "axes.titlesize": 7.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 5,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 6),
    "axes.prop_cycle": cycler(color=PALETTE),
    "figure.labelsize": 7.5,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "path.simplify_threshold": 0.3,
    "svg.fonttype": "none",
    "svg.hashsalt": "pretreat",
}
_TICKS = {"color": GREY, "labelcolor": INK, "labelsize": 7, "major.size": 2.5, "major.width": 0.6}
_SETTINGS |= {f"{side}tick.{key}": value for side in "xy" for key, value in _TICKS.items()}
_LOCK = threading.RLock()
_PIXELS_PER_INCH = 132
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Picture:
    """A saved figure, as the `figure` macro of a page takes it."""

    name: str
    caption: str
    source: str
    """The SVG, as a data URI."""
    width: int
    height: int
    points: dict[str, Any] | None = None
    """What `tooltips.collect` gives."""


@contextmanager
def drawing() -> Iterator[None]:
    """Make and save figures inside this. Matplotlib's settings are global, so jobs take turns."""
    with _LOCK, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def new(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A figure of that size in inches, and its axes as `Figure.subplots` gives them."""
    # At the resolution of its PNG, text is measured once for the layout and for that file.
    figure = Figure((width, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, figure.subplots(rows, columns, **options)


def fix_layout(figure: Figure) -> None:
    """Lay out once. Left in place, the engine would lay out and draw again for each format."""
    if engine := figure.get_layout_engine():
        for text in figure.findobj(Text):
            fonts.cover(text)
        for spine in (spine for axes in figure.axes for spine in axes.spines.values()):
            spine.set_in_layout(False)  # measuring one computes every tick again, and adds nothing
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            if not axis.get_label_text():
                axis.set_label_coords(0.5, 0.5)  # or every pass measures the ticks to place it
        engine.execute(figure)
        figure.set_layout_engine(None)


def save(figure: Figure, folder: Path, name: str, numbers: NamedColumns, caption: str) -> Picture:
    """Write `figures/<name>.svg`, `.png` and `.csv` under `folder`; `numbers` are the columns."""
    stem = folder / "figures" / name
    stem.parent.mkdir(exist_ok=True)
    fix_layout(figure)
    figure.savefig(f"{stem}.svg", dpi=DPI, metadata={"Date": None, "Creator": None})
    figure.savefig(f"{stem}.png", dpi=DPI, pil_kwargs={"compress_level": 1})
    write_columns(Path(f"{stem}.csv"), numbers, digits=7)
    encoded = base64.b64encode(Path(f"{stem}.svg").read_bytes()).decode()
    width, height = (round(_PIXELS_PER_INCH * inches) for inches in figure.get_size_inches())
    source = f"data:image/svg+xml;base64,{encoded}"
    return Picture(name, caption, source, width, height, tooltips.collect(figure))


def printable(text: str) -> str:
    """Without the control characters, which neither SVG nor a workbook can hold."""
    return _CONTROL.sub(" ", text)


def short(text: str, most: int = 28) -> str:
    """A user's text as a label, cut in the middle if it is too long."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def distinct(names: Iterable[str], most: int = 20) -> list[str]:
    """Like `short`, but names that differ still do: they keep the part in which they differ."""
    names = [printable(name) for name in names]
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(short(name, most), []).append(name)
    labels: dict[str, str] = {}
    for label, group in alike.items():
        shared = next((at for at, row in enumerate(zip_longest(*group)) if len({*row}) > 1), 0)
        words = (word.start() for word in re.finditer(r"[^\W_]+", group[0]))
        start = next((at for at in words if shared - most // 2 <= at <= shared), shared - most // 3)
        for name in group:
            rest = f"…{name[start:]}"
            part = rest if len(rest) <= most else f"{rest[: most - 1]}…"
            labels[name] = part if start > 0 else label
    if len(set(labels.values())) < len(labels):
        labels = {name: f"{short(name, most - 4)} [{at}]" for at, name in enumerate(labels, 1)}
    return [labels[name] for name in names]


def entry(text: str, most: int = 20) -> str:
    """A user's text for a legend. The space keeps in one that begins with an underscore."""
    return f" {short(text, most)}"


def with_unit(name: str, unit: str) -> str:
    return f"{short(name, 36)} ({short(unit)})" if unit else short(name, 36)


def unit_of(axis: Axis) -> str:
    return {"cm-1": "cm⁻¹", "um": "µm"}.get(axis.unit, axis.unit)


def band_label(axis: Axis) -> str:
    """Such as "Wavelength (nm)"."""
    if not axis.spectral:
        return "Variable"
    names = {"nm": "Wavelength", "µm": "Wavelength", "cm⁻¹": "Wavenumber"}
    return with_unit(names.get(unit_of(axis), "Band position"), unit_of(axis))


def logarithmic(axes: Any, side: str) -> None:
    """Give the "x" or "y" axis a log scale with plain tick labels. Call it after plotting."""
    axes.set(**{f"{side}scale": "log"})
    axis = getattr(axes, f"{side}axis")
    low, high = sorted(axis.get_view_interval())
    if high < 4 * low:
        axis.set_major_locator(ticker.MaxNLocator(5))
    else:
        within = (1, 2, 5) if high < 100 * low else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=within, numticks=6))
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: _on_log_axis(value)))
    axis.set_minor_locator(ticker.NullLocator())


def _on_log_axis(value: float) -> str:
    """Written out, 10000 and 100000 would touch."""
    plain, brief = f"{value:g}", np.format_float_scientific(value, 2, trim="-", exp_digits=1)
    return plain if len(plain) <= 4 else min(plain, brief.replace("+", ""), key=len)


def thinned(count: int, most: int) -> np.ndarray:
    """At most `most` of the indices below `count`, evenly spread, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
