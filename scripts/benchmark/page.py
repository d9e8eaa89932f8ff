"""docs/speed.md and its chart, from one run's results."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from parity.basics.files import write_atomically
from scripts.benchmark import tables
from scripts.benchmark.commands import Duration
from scripts.benchmark.files import DATACOMPY, Race
from scripts.benchmark.peers.jobs import PEERS
from scripts.benchmark.rows import Row
from scripts.benchmark.starts import Start
from scripts.benchmark.targets import HEADLINES, MOST_MEMORY, TWO_THREADS
from scripts.benchmark.threads import Gain


def write(
    page: Path,
    rows: Sequence[Row],
    gains: Sequence[Gain],
    durations: Sequence[Duration],
    machine: Mapping[str, str],
    races: Sequence[Race] = (),
    starts: Sequence[Start] = (),
    failures: Sequence[str] = (),
) -> None:
    headlines = [row for name in HEADLINES for row in rows if row.name == name]
    chart = page.with_suffix(".svg")
    template = jinja2.Template(
        Path(__file__).with_name("page.md.jinja").read_text(encoding="utf-8"),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    text = template.render(
        table=lambda columns, results: "\n".join(tables.lines(columns, results)),
        tables=tables,
        rows=rows,
        headlines=headlines,
        starts=starts,
        failures=failures,
        gains=gains,
        durations=durations,
        machine=machine,
        races=races,
        datacompy=DATACOMPY,
        peers=PEERS,
        most_memory=MOST_MEMORY,
        two_threads=TWO_THREADS,
        chart=chart.name,
    )
    write_atomically(chart, _chart(headlines))
    write_atomically(page, text)


def _chart(rows: Sequence[Row]) -> str:
    figure = Figure(figsize=(9, 1.2 + 0.34 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(rows))
    rivals = {
        "R": (-0.2, [(row.times_r, row.target.r) for row in rows]),
        "the fastest Python peer": (0.2, [(row.times_peer, row.target.peer) for row in rows]),
    }
    for rival, (shift, pairs) in rivals.items():
        times, targets = np.array(pairs, dtype=float).T
        axes.barh(places + shift, times - 1, height=0.38, left=1, label=f"against {rival}")
        (marks,) = axes.plot(targets, places + shift, "k|", markersize=9, markeredgewidth=1.5)
    marks.set_label("target")
    axes.set(xscale="log", xlabel="times as fast, on one thread", ylim=(len(rows) - 0.4, -0.6))
    axes.set_yticks(places, [row.name for row in rows])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_axisbelow(True)
    axes.grid(axis="x", color="0.9")
    axes.legend(loc="upper right")
    drawn = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(drawn, format="svg", metadata={"Date": None})
    return drawn.getvalue()
