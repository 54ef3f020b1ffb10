"""Times calls by the device's clock, as docs/programs.md describes for the bench."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice, pairwise
from statistics import median
from time import perf_counter
from typing import NamedTuple

import torch

SAMPLE_US = 1500
REPEATS = 15

Call = Callable[[], object]


class Time(NamedTuple):
    device_us: float
    host_us: float  # to queue it


class Turn(NamedTuple):
    run: Call
    calls: int


def make_calls(rotation: Sequence[Call], count: int) -> None:
    # A result that PyTorch allocates is held for a rotation, so that those rotate too.
    deque((call() for call in islice(cycle(rotation), count)), maxlen=len(rotation) - 1)


def capture(run: Call) -> Call:
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin(capture_error_mode="relaxed")
    try:
        run()
    finally:
        graph.capture_end()
    return lambda: graph.replay()


def mark() -> tuple[torch.cuda.Event, float]:
    event = torch.cuda.Event(enable_timing=True)
    event.record()
    return event, perf_counter()


def take_turns(turns: list[Turn], repeats: int) -> list[Time]:
    """Every turn is queued before any is awaited. An untimed round comes first."""
    for turn in turns:
        turn.run()
    marks = [mark()]
    for turn in turns * repeats:
        turn.run()
        marks.append(mark())
    torch.cuda.synchronize()
    device = [start.elapsed_time(end) * 1e3 for (start, _), (end, _) in pairwise(marks)]
    host = [(end - start) * 1e6 for (_, start), (_, end) in pairwise(marks)]
    return [
        Time(*(median(samples[i :: len(turns)]) / turn.calls for samples in (device, host)))
        for i, turn in enumerate(turns)
    ]


def fit_turn(rotation: Sequence[Call], in_graph: bool) -> Turn:
    """Enough whole rotations for a sample."""
    (probe,) = take_turns([Turn(partial(make_calls, rotation, len(rotation)), 1)], repeats=1)
    calls = len(rotation) * math.ceil(SAMPLE_US / probe.device_us)
    run = partial(make_calls, rotation, calls)
    return Turn(capture(run) if in_graph else run, calls)


def time_rotations(rotations: Sequence[Sequence[Call]], in_graphs: bool) -> list[Time]:
    """A rotation has one entrant's call on each set of operands."""
    return take_turns([fit_turn(rotation, in_graphs) for rotation in rotations], REPEATS)
