"""The error of products from residues, beside cuBLAS's. Needs PyTorch and a CUDA GPU.

    python3 bench/residue_errors.py
    python3 bench/residue_errors.py --types D --size 1024 --depth 30000

An error is the largest among sampled entries, in units of u |A| |B|. Bits of -1 mean that nothing
was certified, and an ordinary kernel ran. The exit status is 1 if residues erred by more than both
cuBLAS and 2.
"""

import argparse
import sys
from collections.abc import Callable
from ctypes import Structure, byref, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path

import torch
from targets import api
from torch import Tensor

TYPES = {"D": torch.float64, "Z": torch.complex128, "S": torch.float32, "C": torch.complex64}
ALWAYS, SCRATCH_BYTES, SAMPLED = 2, 8 << 30, 64


class ResidueSettings(Structure):
    _fields_ = [
        *api.fields(c_int32, "use leastBits mostBits"),
        ("bitsUsed", c_void_p),
        ("reserved", c_uint64 * 5),
    ]


def normal(x: Tensor) -> Tensor:
    return torch.randn_like(x)


def positive(x: Tensor) -> Tensor:
    return torch.rand_like(x)


def lognormal(spread: float) -> Callable[[Tensor], Tensor]:
    return lambda x: normal(x) * (spread * normal(x.real)).exp()


def scaled_rows(x: Tensor) -> Tensor:
    reach = 200 if x.real.dtype == torch.float64 else 50
    return normal(x) * (reach * (positive(x.real[:, :1]) - 0.5)).round().exp2()


def scaled_elements(x: Tensor) -> Tensor:
    return normal(x) * (40 * (positive(x.real) - 0.5)).exp2()


def twice(factor: float) -> Callable[[Tensor], Tensor]:
    def fill(x: Tensor) -> Tensor:
        half = normal(x[:, : x.shape[1] // 2])
        return torch.cat([half, half * factor], 1)

    return fill


def alternating(first: int) -> Callable[[Tensor], Tensor]:
    return lambda x: normal(x) * (-30.0 * (torch.arange(first, first + x.shape[1]) % 2)).exp2()


def constant_rows(x: Tensor) -> Tensor:
    return positive(x[:, :1]).expand_as(x).contiguous()


def two_values(x: Tensor) -> Tensor:
    return torch.where(positive(x.real) < 0.5, constant_rows(x), constant_rows(x))


# A, and B's transpose.
KINDS: dict[str, tuple[Callable[[Tensor], Tensor], Callable[[Tensor], Tensor]]] = {
    "normal": (normal, normal),
    "positive": (positive, positive),
    "scaled rows": (scaled_rows, scaled_rows),
    "lognormal": (lognormal(1), lognormal(1)),
    "wide lognormal": (lognormal(2), lognormal(2)),
    "scaled elements": (scaled_elements, scaled_elements),
    "cancelling": (twice(1), twice(2**-10 - 1)),
    "triangular": (lambda x: normal(x).tril(), normal),
    "banded": (lambda x: normal(x).tril(16).triu(-16), normal),
    "identity": (normal, lambda x: torch.zeros_like(x).fill_diagonal_(1)),
    "opposed": (alternating(0), alternating(1)),
    "constant rows": (constant_rows, positive),
    "two values": (two_values, positive),
    "both constant": (constant_rows, constant_rows),
}


def split(x: Tensor) -> tuple[Tensor, Tensor]:
    """Veltkamp's halves, whose products are exact."""
    raised = x * (2**27 + 1)
    high = raised - (raised - x)
    return high, x - high


def find_excess(got: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """|got - a b^T| / (|a| |b|^T) for real matrices, summed in twice f64's precision."""
    a, b = a.double(), b.double()
    terms = [x[:, None] * y[None] for x in split(a) for y in split(b)]
    sums, rest = torch.cat([-got.double()[..., None], *terms], -1), torch.zeros_like(got).double()
    while sums.shape[-1] > 1:
        x, y = torch.nn.functional.pad(sums, (0, sums.shape[-1] % 2)).chunk(2, -1)
        sums = x + y
        taken = sums - x
        rest += ((x - (sums - taken)) + (y - taken)).sum(-1)
    excess = (sums[..., 0] + rest).abs()
    return torch.where(excess == 0, 0, excess / (a.abs() @ b.abs().T))


def find_error(c: Tensor, a: Tensor, b: Tensor) -> float:
    unit = float(torch.finfo(c.dtype).eps) / 2
    if not c.is_complex():
        return float(find_excess(c, a, b).max()) / unit
    left = torch.cat([a.real, a.imag], 1)
    real = find_excess(c.real, left, torch.cat([b.real, -b.imag], 1))
    imaginary = find_excess(c.imag, left, torch.cat([b.imag, b.real], 1))
    return float(torch.maximum(real, imaginary).max()) / unit


def multiply(handle: api.Handle, letter: str, a: Tensor, b: Tensor) -> Tensor:
    """a b^T. By columns that is b's transpose times a."""
    c = a.new_full((len(a), len(b)), torch.nan)
    scalars = torch.tensor([[1], [0]], dtype=a.dtype, device="cpu")
    one, zero, *matrices = (c_void_p(x.data_ptr()) for x in (*scalars, b, a, c))
    m, n, k = (c_int64(size) for size in (len(b), *a.shape))
    operands = one, matrices[0], k, matrices[1], k, zero, matrices[2], m
    handle.call(f"{letter}gemm", api.OP_T, api.OP_N, m, n, k, *operands)
    return c


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--types", nargs="+", choices=TYPES, default=list(TYPES))
    add("--size", type=int, default=4096, help="m and n")
    add("--depth", type=int, default=4096, help="k, which is even")
    add("--library", default=str(Path(__file__).resolve().parents[1] / "build/libanyblas.so"))
    options = parser.parse_args()

    torch.manual_seed(1)
    torch.set_default_device("cuda")
    torch.cuda.set_stream(torch.cuda.Stream())
    handle = api.Handle(api.Library(options.library), 0, 0, torch.cuda.current_stream().cuda_stream)
    bits = torch.zeros(1, dtype=torch.int32)
    handle.call("SetScratchLimit", c_size_t(SCRATCH_BYTES))
    handle.call("SetResidues", byref(ResidueSettings(use=ALWAYS, bitsUsed=bits.data_ptr())))
    rows, columns = (torch.randperm(options.size)[:SAMPLED] for _ in range(2))
    all_right = True
    print("type,data,bits,ours,cublas")
    for letter in options.types:
        blank = torch.empty(options.size, options.depth, dtype=TYPES[letter])
        for kind, fills in KINDS.items():
            a, b = (fill(blank) for fill in fills)
            ours, theirs = (
                find_error(c[rows][:, columns], a[rows], b[columns])
                for c in (multiply(handle, letter, a, b), a @ b.T)
            )
            print(f"{letter},{kind},{int(bits)},{ours:.2f},{theirs:.2f}", flush=True)
            all_right &= int(bits) < 0 or ours <= max(theirs, 2)
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
