"""Measures rows in a child process, and starts another if one crashes, hangs or loses the GPU."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection

import torch

from targets.cases import Case
from targets.rig import Json, Rig, Settings

START_SECONDS = 240
STEP_SECONDS = 30

Makers = list[Callable[[], Case]]


class Lost(Exception):
    """The child is of no more use."""


def serve(makers: Makers, settings: Settings, compiles: bool, parent: Connection) -> None:
    """Sends the machine, and then each row's result. Between them it sends what it is doing."""
    try:
        rig = Rig(settings)
        if compiles:
            parent.send("compiling")
            rig.compile(makers)
        device = {"name": torch.cuda.get_device_name()}
        parent.send({"device": device, "peer": f"PyTorch {torch.__version__}"})
        for make in makers:
            parent.send(rig.measure(make, parent.send))
            torch.cuda.empty_cache()  # the graphs' pools
    except Exception as error:
        parent.send(Lost(f"{type(error).__name__}: {error}".partition("\n")[0]))


@contextmanager
def child(makers: Makers, settings: Settings, compiles: bool) -> Iterator[Connection]:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    # A fork has PyTorch imported already. It works because this process never touches the GPU.
    process = multiprocessing.get_context("fork").Process(
        target=serve, args=(makers, settings, compiles, sender)
    )
    process.start()
    sender.close()
    try:
        yield receiver
    finally:
        process.kill()
        process.join()


def receive(connection: Connection, seconds: int) -> Json:
    step = "starting"
    while connection.poll(seconds):
        try:
            message = connection.recv()
        except EOFError:
            raise Lost(f"crashed while {step}") from None
        if isinstance(message, Lost):
            raise Lost(f"while {step}: {message}")
        if isinstance(message, dict):
            return message
        step = message
    raise Lost(f"no answer for {seconds} s while {step}")


def measure_rows(makers: Makers, settings: Settings, machine: Json) -> Iterator[Json]:
    """Yields a result or an `error` for each, and describes the machine in `machine`."""
    left, compiles = list(makers), True
    while left:
        with child(left, settings, compiles) as connection:
            try:
                machine.update(receive(connection, START_SECONDS))
            except Lost as loss:
                if not compiles:
                    raise
                print(f"Starting again: {loss}", file=sys.stderr)
            else:
                yield from receive_rows(connection, left)
        compiles = False  # the disk cache has them now


def receive_rows(connection: Connection, left: Makers) -> Iterator[Json]:
    try:
        while left:
            del left[0]
            yield receive(connection, STEP_SECONDS)
    except Lost as loss:
        yield {"error": str(loss)}
