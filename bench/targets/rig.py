"""Compiles, checks and times a row's algorithms on the GPU."""

import ctypes
import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ctypes import byref, c_void_p
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from targets import api
from targets.bounds import Estimate, count_wrong
from targets.cases import Case
from targets.timing import time_rotations

WORKSPACE_BYTES = 32 << 20
MOST_SETS = 64
THREADS = 16
CAPTURE_MODE_RELAXED = 2

Json = dict[str, Any]


class Settings(NamedTuple):
    library: str
    first: int  # how many of the selector's algorithms to time
    named: list[str]  # and which others


class Entrant(NamedTuple):
    pinned: api.Algorithm | None
    record: Json


class Runner(NamedTuple):
    record: Json
    calls: list[Callable[[], Tensor]]  # one for each set of operands


def make_sets(make: Callable[[], Case]) -> list[Case]:
    """Together they hold twice the L2 cache."""
    first = make()
    cache_bytes = torch.cuda.get_device_properties(0).L2_cache_size
    count = min(math.ceil(2 * cache_bytes / first.bytes), MOST_SETS)
    return [first, *(make() for _ in range(count - 1))]


def check(runner: Runner, case: Case, expected: Estimate) -> None:
    case.result.fill_(math.nan)
    try:
        runner.record["wrong"] = count_wrong(runner.calls[0](), expected)
    except (api.Refusal, RuntimeError, ValueError) as error:
        torch.cuda.synchronize()  # raises in turn, if the device is lost
        runner.record["error"] = str(error)


def without_errors(runners: list[Runner]) -> list[Runner]:
    return [runner for runner in runners if "error" not in runner.record]


def time_runners(runners: list[Runner], in_graphs: bool) -> None:
    times = time_rotations([runner.calls for runner in runners], in_graphs)
    for runner, time in zip(runners, times, strict=True):
        runner.record["device_us"] = time.device_us
        if not in_graphs:
            runner.record["host_us"] = time.host_us


def run_ours(handle: api.Handle, entrant: Entrant, case: Case) -> Tensor:
    handle.pin(entrant.pinned)
    case.ours(handle)
    return case.result


class Rig:
    def __init__(self, settings: Settings) -> None:
        torch.set_default_device("cuda")
        torch.manual_seed(1)
        torch.cuda.set_stream(torch.cuda.Stream())  # the default one cannot be captured
        self.settings = settings
        self.library = api.Library(settings.library)
        self.workspace = torch.empty(WORKSPACE_BYTES, dtype=torch.uint8)
        self.handle = self.new_handle(torch.cuda.current_stream().cuda_stream)
        torch.ones(8, 8) @ torch.ones(8, 8)  # cuBLAS is slow to start, which is no row's fault

    def new_handle(self, stream: int = 0) -> api.Handle:
        return api.Handle(self.library, self.workspace.data_ptr(), WORKSPACE_BYTES, stream)

    def enter(self, algorithm: api.Algorithm, is_pinned: bool = True) -> Entrant:
        name, predicted = self.library.name_of(algorithm), algorithm.predictedMicroseconds
        return Entrant(algorithm if is_pinned else None, {"name": name, "predicted_us": predicted})

    def entrants(self, case: Case) -> list[Entrant]:
        """The library's own choice is first."""
        entrants = [self.enter(self.handle.heuristic(case.problem), is_pinned=False)]
        listed = self.handle.first_algorithms(case.problem, self.settings.first)
        entrants += map(self.enter, listed[1:])
        for name in self.settings.named:
            try:
                entrants.append(self.enter(self.handle.named_algorithm(case.problem, name)))
            except api.Refusal as refusal:
                entrants.append(Entrant(None, {"name": name, "error": str(refusal)}))
        return entrants

    def compile(self, makers: list[Callable[[], Case]]) -> None:
        """Loads every kernel, in many threads. A refusal is reported when its row is measured."""
        jobs: list[tuple[Entrant, Case]] = []
        for case in (make() for make in makers):
            with suppress(api.Refusal):
                jobs += ((entrant, case) for entrant in self.entrants(case))
        # Neighbours often share a kernel, which two threads should not compile at once.
        names = [entrant.record["name"] for entrant, _ in jobs]
        order = sorted(range(len(jobs)), key=lambda i: names[:i].count(names[i]))
        queue = iter([jobs[i] for i in order])
        torch.cuda.synchronize()
        driver, context = ctypes.CDLL("libcuda.so.1"), c_void_p()
        driver.cuCtxGetCurrent(byref(context))
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(lambda _: self.load(driver, context, queue), range(THREADS)))

    def load(
        self, driver: ctypes.CDLL, context: c_void_p, jobs: Iterator[tuple[Entrant, Case]]
    ) -> None:
        """The calls go into graphs that never run, so that a faulty kernel spoils no other."""
        driver.cuCtxSetCurrent(context)
        handle = self.new_handle()
        for entrant, case in jobs:
            graph = c_void_p()
            driver.cuStreamBeginCapture_v2(handle.stream, CAPTURE_MODE_RELAXED)
            with suppress(api.Refusal):
                run_ours(handle, entrant, case)
            if driver.cuStreamEndCapture(handle.stream, byref(graph)) == 0:
                driver.cuGraphDestroy(graph)

    def measure(self, make: Callable[[], Case], announce: Callable[[str], None]) -> Json:
        """The peer's record and each algorithm's get either an `error` or their times."""
        announce("making the operands")
        sets = make_sets(make)
        case, expected = sets[0], sets[0].expect()
        peer = Runner({"name": "the peer"}, [each.peer for each in sets])
        ours = [
            Runner(entrant.record, [partial(run_ours, self.handle, entrant, each) for each in sets])
            for entrant in self.entrants(case)
        ]
        for runner in without_errors(ours if case.peer_is_bare else [*ours, peer]):
            announce(f"checking {runner.record['name']}")
            check(runner, case, expected)
        announce("timing")
        time_runners(without_errors([*ours, peer]), case.can_capture)
        records = [runner.record for runner in ours]
        return {"flops": case.flops, "peer": peer.record, "algorithms": records}
