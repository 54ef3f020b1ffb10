"""Times the installed Python package beside its peers. A ratio is the peer's time over ours.

    python3 bench/python_calls.py [SECTION...]

The sections are import, small, large, formulas, linalg, weights, arrays and numpy. Those from
`small` to `weights` need PyTorch, and `small` CuPy and JAX too.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import anyblas
import numpy as np

Call = Callable[[], object]

# m, n and k of a @ b. The last five are far from square.
NUMPY_SHAPES = [(n, n, n) for n in (8, 64, 256, 512, 640, 768, 1024, 1400, 2048, 4096)]
NUMPY_SHAPES += [(8192, 8192, 256), (8192, 8192, 512), (512, 512, 65536), (65536, 512, 512)]
NUMPY_SHAPES += [(1000, 1000, 30000)]
WORK: dict[str, Callable[[Any, Any], object]] = {
    "a @ b": lambda a, b: a @ b,
    "a @ a.T": lambda a, _: a @ a.T,
    "inv": lambda a, _: np.linalg.inv(a),
    "qr": lambda a, _: np.linalg.qr(a, "r"),
}


def race(calls: list[Call], repeats: int, wait: Call, counts_wait: bool = True) -> list[float]:
    """The median microseconds of each, as they take turns. The first round warms up."""
    rounds = []
    for _ in range(12):
        times = []
        for call in calls:
            start = time.perf_counter()
            for _ in range(repeats):
                call()
            queued = time.perf_counter()
            wait()
            times.append(((time.perf_counter() if counts_wait else queued) - start) / repeats * 1e6)
        rounds.append(times)
    return [median(times) for times in zip(*rounds[1:], strict=True)]


def report(title: str, ours: float, peer: float, peer_name: str) -> None:
    print(f"{title:44} {ours:10.1f} us | {peer_name:13} {peer:10.1f} us | {peer / ours:5.2f}")


def time_import() -> None:
    code = "import time; t = time.perf_counter(); import anyblas; print(time.perf_counter() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7)]
    print(f"import anyblas: {median(times) * 1e3:.1f} ms")


def time_small() -> None:
    """The host's time for a call."""
    import cupy
    import jax
    import torch

    def compare(title: str, ours: Call, peer: Call, name: str) -> None:
        own, theirs = race([ours, peer], 200, torch.cuda.synchronize, counts_wait=False)
        report(title, own, theirs, name)

    for dtype in torch.float32, torch.bfloat16:
        for shapes in [(64, 64), (64, 64)], [(4, 8, 256), (256, 96)], [(8, 32, 64), (8, 64, 32)]:
            a, b = (torch.randn(shape, dtype=dtype, device="cuda") for shape in shapes)
            ours, peer = partial(anyblas.matmul, a, b), partial(torch.matmul, a, b)
            compare(f"{dtype} {shapes}", ours, peer, "torch.matmul")
    a, b, out = (torch.randn(64, 64, device="cuda") for _ in range(3))
    ours, peer = (partial(f, a, b, out=out) for f in (anyblas.matmul, torch.matmul))
    compare("with out", ours, peer, "torch.matmul")
    ours = partial(anyblas.matmul, a, b, epilogue="x + bias", bias=out[0])
    compare("with a bias", ours, partial(torch.addmm, out[0], a, b), "torch.addmm")
    ours = partial(anyblas.evaluate, "e = exp(x - max(x)); e / sum(e)", x=a)
    compare("softmax", ours, partial(torch.softmax, a, -1), "torch.softmax")
    ours, peer = (partial(f, a, b.requires_grad_()) for f in (anyblas.matmul, torch.matmul))
    compare("with a gradient", ours, peer, "torch.matmul")
    import anyblas.torch as registered  # noqa: F401

    ours = partial(torch.ops.anyblas.matmul, a, a, [])
    compare("the operator", ours, partial(torch.ops.aten.matmul, a, a), "aten.matmul")
    for package in cupy, jax.numpy:
        x = package.ones((64, 64), "float32")
        ours, peer = (partial(f, x, x + 1) for f in (anyblas.matmul, package.matmul))
        compare(package.__name__, ours, peer, "its matmul")


def time_large() -> None:
    """`anyblas-bench gemm` has the same products through C."""
    import torch

    for dtype in torch.float32, torch.bfloat16:
        square, layer = [(4096, 4096)] * 2, [(8, 512, 4096), (4096, 14336)]
        for shapes in square, layer, [(8192, 8192), (8192,)], [(64, 1, 512, 64), (8, 64, 512)]:
            a, b = (torch.randn(shape, dtype=dtype, device="cuda") for shape in shapes)
            calls: list[Call] = [partial(f, a, b) for f in (anyblas.matmul, torch.matmul)]
            ours, peer = race(calls, 8, torch.cuda.synchronize)
            report(f"{dtype} {shapes}", ours, peer, "torch.matmul")


def time_formulas() -> None:
    import torch

    softmax = "e = exp(x - max(x)); e / sum(e)"
    cases: list[tuple[str, tuple[int, ...], Any]] = [
        ("sum(x)", (1 << 26,), torch.sum),
        ("sum(x, axis=0)", (1 << 16, 1024), partial(torch.sum, dim=0)),
        ("sum(x, axis=0)", (1 << 20, 64), partial(torch.sum, dim=0)),
        (softmax, (1 << 16, 1024), partial(torch.softmax, dim=-1)),
        (softmax, (512, 128256), partial(torch.softmax, dim=-1)),
        ("gelu(x)", (1 << 16, 1024), torch.nn.functional.gelu),
    ]
    for formula, shape, function in cases:
        x = torch.randn(shape, device="cuda")
        calls: list[Call] = [partial(anyblas.evaluate, formula, x=x), partial(function, x)]
        ours, peer = race(calls, 8, torch.cuda.synchronize)
        report(f"{formula[-22:]} {shape}", ours, peer, "torch")


def time_linalg() -> None:
    """PyTorch takes cuBLAS, cuSOLVER or MAGMA, as it sees fit. Both wait to look for failures."""
    import torch

    for count, n in (100_000, 6), (10_000, 30), (300, 200), (1, 1000):
        a, b = torch.randn(count, n, n, device="cuda"), torch.randn(count, n, 2, device="cuda")
        a = a @ a.mT / n + torch.eye(n, device="cuda")
        cases = {"solve": (a, b), "inv": (a,), "cholesky": (a,), "lstsq": (a, b), "qr": (a[:100],)}
        for name, arguments in cases.items():
            calls: list[Call] = [
                partial(getattr(package, name), *arguments) for package in (anyblas, torch.linalg)
            ]
            ours, peer = race(calls, 1, torch.cuda.synchronize)
            report(f"{name} {tuple(arguments[0].shape)}", ours, peer, "torch.linalg")


def time_weights() -> None:
    """A pass over more layers than fit in the cache, in int4 and in bf16, with no graph."""
    import torch

    def run(x: "torch.Tensor", layers: list[Any]) -> object:
        return [x @ layer.T for layer in layers]

    for m, k in (4096, 4096), (28672, 4096):
        codes = torch.randint(16, (m, k), dtype=torch.uint8)
        scales = torch.rand(m, k // 128, dtype=torch.bfloat16, device="cuda")
        layers = range(2**29 // (m * k))
        packed = [anyblas.Weights.from_codes(codes.cuda(), scales, bits=4) for _ in layers]
        dense = [torch.randn(m, k, dtype=torch.bfloat16, device="cuda") for _ in layers]
        for tokens in 1, 64:
            x = torch.randn(tokens, k, dtype=torch.bfloat16, device="cuda")
            calls: list[Call] = [partial(run, x, packed), partial(run, x, dense)]
            ours, peer = (time / len(layers) for time in race(calls, 8, torch.cuda.synchronize))
            report(f"{m} x {k}, {tokens} tokens", ours, peer, "torch in bf16")


def time_arrays() -> None:
    """NumPy's, with their copies, and anyblas's own."""
    for n in 64, 1024, 4096:
        a, b = np.random.default_rng(0).standard_normal((2, n, n), "float32")
        own = partial(anyblas.matmul, anyblas.asarray(a), anyblas.asarray(b))
        # NumPy's comes last and alone, since its threads spin for a while.
        calls: list[Call] = [partial(anyblas.matmul, a, b), own, partial(np.matmul, a, b)]
        staged, resident = race(calls[:2], max(1, 4096 // n), anyblas.synchronize)
        (peer,) = race(calls[2:], max(1, 4096 // n), anyblas.synchronize)
        report(f"NumPy's arrays of {n}", staged, peer, "numpy.matmul")
        report(f"anyblas's arrays of {n}", resident, peer, "numpy.matmul")


def aligned(shape: tuple[int, int], dtype: str) -> object:
    """Small products are slower at some addresses, which two processes would not share."""
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    memory = np.empty(size + 4096, "u1")
    array = memory[-memory.ctypes.data % 4096 :][:size].view(dtype).reshape(shape)
    array[...] = 1e-4
    np.fill_diagonal(array, 1)
    return array


def serve_timings() -> None:
    """Answers each line of standard input with the time of that product in plain NumPy."""
    for line in sys.stdin:
        work, dtype, m, n, k = json.loads(line)
        call = partial(WORK[work], aligned((m, k), dtype), aligned((k, n), dtype))
        call()
        times: list[float] = []
        while len(times) < 3 or sum(times) < 0.1:
            start = time.perf_counter()
            for _ in range(repeats := max(1, 10**7 // (m * n * k + 10**4))):
                call()
            times.append(time.perf_counter() - start)
        print(median(times) / repeats * 1e6, flush=True)


def time_numpy() -> None:
    """Unmodified NumPy under `anyblas run --host`, taking turns with the same alone."""
    alone = [sys.executable, __file__, "serve"]
    served = [str(Path(anyblas.get_lib_dir()).parent / "bin/anyblas"), "run", "--host", "--"]
    sides = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        for command in (served + alone, alone)
    ]

    def ask(side: "subprocess.Popen[str]", question: tuple[object, ...]) -> float:
        time.sleep(0.15)  # the other's threads spin for a while
        assert side.stdin and side.stdout
        print(json.dumps(question), file=side.stdin, flush=True)
        return float(side.stdout.readline())

    cases = [("a @ b", dtype, *shape) for dtype in ("float32", "float64") for shape in NUMPY_SHAPES]
    cases += [(work, "float64", n, n, n) for work in list(WORK)[1:] for n in (700, 1500, 3000)]
    for case in cases:
        rounds = [[ask(side, case) for side in sides] for _ in range(7 if case[2] < 512 else 3)]
        ours, peer = map(median, zip(*rounds, strict=True))
        report(" ".join(map(str, case)), ours, peer, "NumPy alone")
    for side in sides:
        side.communicate()


SECTIONS = {
    "import": time_import,
    "small": time_small,
    "large": time_large,
    "formulas": time_formulas,
    "linalg": time_linalg,
    "weights": time_weights,
    "arrays": time_arrays,
    "numpy": time_numpy,
}

if __name__ == "__main__":
    known = SECTIONS | {"serve": serve_timings}
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(__doc__)
    for section in sys.argv[1:] or SECTIONS:
        known[section]()
