"""Random operands for each kind of work, with our call on them, the peer's, and the right result.

A tensor of PyTorch's is the transpose of a column-major matrix. So m x k weights are A, under
op T, and n x k tokens are B.
"""

import ctypes
import math
import random
from collections.abc import Callable
from ctypes import addressof, byref, c_double, c_float, c_int32, c_int64, c_void_p
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from targets import api, bounds
from targets.bounds import Estimate

BF16, E4M3 = torch.bfloat16, torch.float8_e4m3fn
CODES = {torch.float32: api.R_32F, torch.float64: api.R_64F, BF16: api.R_16BF, E4M3: api.R_8F_E4M3}
ONE, ZERO = c_float(1), c_float(0)
BLOCK = 128
TOKEN_RUN = 16
SMALL_SIZES = range(8, 129)


class Case(NamedTuple):
    """One set of operands. The functions keep them alive."""

    problem: api.GemmProblem
    flops: float
    bytes: int
    ours: Callable[[api.Handle], None]
    result: Tensor  # of ours
    expect: Callable[[], Estimate]
    peer: Callable[[], Tensor]
    peer_is_bare: bool = False  # it does less than we do, and so is not checked
    can_capture: bool = True


def normal(*shape: int, dtype: torch.dtype = BF16, deviation: float = 1) -> Tensor:
    return torch.randn(shape).mul_(deviation).to(dtype)


def describe(a: Tensor, b: Tensor, c: Tensor, **others: object) -> api.GemmDescriptor:
    """Weights times tokens, unless `others` says otherwise."""
    usual = {
        "transa": api.OP_T,
        "m": c.shape[-1],
        "n": c.shape[-2],
        "k": a.shape[-1],
        "batchCount": 1,
        "alpha": addressof(ONE),
        "beta": addressof(ZERO),
        "computeType": api.COMPUTE_32F,
    }
    gemm = api.GemmDescriptor(**usual | others)
    gemm.A, gemm.Atype, gemm.lda = a.data_ptr(), CODES[a.dtype], a.shape[-1]
    gemm.B, gemm.Btype, gemm.ldb = b.data_ptr(), CODES[b.dtype], b.shape[-1]
    gemm.C, gemm.Ctype, gemm.ldc = c.data_ptr(), CODES[c.dtype], c.shape[-1]
    return gemm


def fused_case(
    gemm: api.GemmDescriptor,
    matrices: list[Tensor],
    expect: Callable[[], Estimate],
    peer: Callable[[], Tensor],
) -> Case:
    """The result is the last of the matrices."""
    return Case(
        problem=api.problem_of(gemm),
        flops=2 * gemm.m * gemm.n * gemm.k,
        bytes=sum(matrix.nbytes for matrix in matrices),
        ours=lambda handle: handle.call("GemmFused", byref(gemm)),
        result=matrices[-1],
        expect=lambda: bounds.in_bf16(expect()),
        peer=peer,
    )


def swiglu(m: int, n: int, k: int) -> Case:
    w, x, y = normal(2 * m, k, deviation=k**-0.5), normal(n, k), torch.empty(n, m, dtype=BF16)
    gemm = describe(w, x, y, epilogue=b"silu(gate) * up")

    def expect() -> Estimate:
        return bounds.gated(*(bounds.product(x, half.t(), BF16) for half in w.chunk(2)))

    case = fused_case(gemm, [w, x, y], expect, lambda: x @ w.t())
    return case._replace(flops=2 * case.flops, peer_is_bare=True)


def residual(m: int, n: int, k: int) -> Case:
    w, x, y = normal(m, k, deviation=k**-0.5), normal(n, k), torch.empty(n, m, dtype=BF16)
    bias, skipped = normal(m), normal(n, m)
    operands = (api.Operand * 2)(
        api.Operand(b"bias", api.R_16BF, api.PER_ROW, bias.data_ptr()),
        api.Operand(b"residual", api.R_16BF, api.PER_ELEMENT, skipped.data_ptr()),
    )
    formula = b"gelu(x + bias) + residual"
    gemm = describe(w, x, y, epilogue=formula, operands=operands, operandCount=len(operands))

    def expect() -> Estimate:
        return bounds.plus(bounds.gelu(bounds.plus(bounds.product(x, w.t(), BF16), bias)), skipped)

    return fused_case(gemm, [w, x, y], expect, lambda: x @ w.t())._replace(peer_is_bare=True)


def scales(rows: int, columns: int) -> Tensor:
    return torch.rand(rows, columns).add_(0.5)


def dequantise(values: Tensor, factors: Tensor) -> Tensor:
    down, across = factors.shape
    blocks = values.float().double().view(down, len(values) // down, across, -1)
    return (blocks * factors[:, None, :, None]).reshape(values.shape)


def fp8(m: int, n: int, k: int, by_block: bool) -> Case:
    w, x, y = normal(m, k, dtype=E4M3), normal(n, k, dtype=E4M3), torch.empty(n, m, dtype=BF16)
    if by_block:  # in the layouts that cuBLASLt demands
        of_w, of_x = scales(m // BLOCK, k // BLOCK), scales(k // BLOCK, n).t()
        layout_w = api.ScaleLayout(api.SCALE_128X128, 0, *of_w.stride())
        layout_x = api.ScaleLayout(api.SCALE_1X128, 0, *of_x.stride())
    else:
        of_w, of_x = scales(m, 1), scales(n, 1)
        layout_w = layout_x = api.ScaleLayout(api.SCALE_PER_ROW)
    gemm = describe(w, x, y, scaleLayoutA=layout_w, scaleLayoutB=layout_x)
    gemm.scaleA, gemm.scaleB = of_w.data_ptr(), of_x.data_ptr()
    return fused_case(
        gemm,
        [w, x, y],
        lambda: bounds.product(dequantise(x, of_x), dequantise(w, of_w).t(), E4M3),
        lambda: torch._scaled_mm(x, w.t(), of_x, of_w.t(), out_dtype=BF16),
    )


def route(tokens: int, count: int) -> tuple[list[slice], Tensor]:
    """Each expert's tokens, and where they end. The busiest draws three times the idlest's."""
    source = random.Random(count)
    appeal = [source.uniform(1, 3) for _ in range(count)]
    chosen = source.choices(range(count), appeal, k=tokens // TOKEN_RUN)
    ends = list(accumulate(TOKEN_RUN * chosen.count(expert) for expert in range(count)))
    return [slice(*pair) for pair in pairwise([0, *ends])], torch.tensor(ends, dtype=torch.int32)


def experts(m: int, n: int, k: int, count: int) -> Case:
    w, x, y = normal(count, m, k, deviation=k**-0.5), normal(n, k), torch.empty(n, m, dtype=BF16)
    groups, ends = route(n, count)
    gemm = describe(w, x, y, batchCount=count, strideA=m * k, grouping=api.GROUPS_ALONG_N)
    gemm.groupEnds = ends.data_ptr()

    def expect() -> Estimate:
        return bounds.joined([bounds.product(x[g], w[i].t(), BF16) for i, g in enumerate(groups)])

    return fused_case(gemm, [w, x, y], expect, lambda: torch._grouped_mm(x, w.mT, offs=ends))


def gradients(m: int, n: int, k: int, count: int) -> Case:
    """Of experts' weights: m is their inputs, n their outputs and k the tokens."""
    x, dy, dw = normal(k, m), normal(k, n), torch.empty(count, n, m, dtype=BF16)
    groups, ends = route(k, count)
    gemm = describe(x, dy, dw, transa=api.OP_N, transb=api.OP_T, k=k)
    gemm.batchCount, gemm.strideC = count, m * n
    gemm.grouping, gemm.groupEnds = api.GROUPS_ALONG_K, ends.data_ptr()

    def expect() -> Estimate:
        return bounds.joined([bounds.product(dy[g].t(), x[g], BF16) for g in groups])

    return fused_case(gemm, [x, dy, dw], expect, lambda: torch._grouped_mm(dy.t(), x, offs=ends))


class Pile:
    """Matrices of different shapes in one tensor, each aligned as an allocation is."""

    def __init__(self, shapes: list[tuple[int, int]], dtype: torch.dtype) -> None:
        self.shapes = shapes
        sizes = (math.ceil(math.prod(shape) / 64) * 64 for shape in shapes)
        *self.starts, total = accumulate(sizes, initial=0)
        self.values = torch.randn(total, dtype=dtype)
        self.pointers = torch.tensor(self.starts) * dtype.itemsize + self.values.data_ptr()

    def matrix(self, index: int, of: Tensor | None = None) -> Tensor:
        """`of` is laid out as the values are."""
        values, shape = self.values if of is None else of, self.shapes[index]
        return values.narrow(0, self.starts[index], math.prod(shape)).view(shape)


def grouped_arguments(a: Pile, b: Pile, c: Pile, integer: type[c_int32 | c_int64]) -> list[object]:
    """What follows the handle in a GroupedBatched call, NN, whose sizes are of this type."""
    count = len(c.shapes)
    real = c_float if c.values.dtype == torch.float32 else c_double
    n, m = ((integer * count)(*sizes) for sizes in zip(*c.shapes, strict=True))
    k = (integer * count)(*(k for k, _ in a.shapes))
    plain, ones = (c_int32 * count)(), [1] * count
    at_a, at_b, at_c = (c_void_p(pile.pointers.data_ptr()) for pile in (a, b, c))
    alpha, beta, members = (real * count)(*ones), (real * count)(), (integer * count)(*ones)
    return [plain, plain, m, n, k, alpha, at_a, m, at_b, k, beta, at_c, m, integer(count), members]


def expect_piles(a: Pile, b: Pile, c: Pile) -> Estimate:
    whole = Estimate(*torch.full((2, len(c.values)), math.nan, dtype=torch.float64))
    for i in range(len(c.shapes)):
        part = bounds.product(b.matrix(i), a.matrix(i), c.values.dtype)
        c.matrix(i, whole.value).copy_(part.value)
        c.matrix(i, whole.bound).copy_(part.bound)
    return whole


def cublas_function(name: str) -> Callable[..., int]:
    """From the copy that PyTorch has loaded, whose handle has our stream and a workspace."""
    major = str(torch.version.cuda).partition(".")[0]
    function = getattr(ctypes.CDLL(f"libcublas.so.{major}"), f"cublas{name}")
    handle = c_void_p(torch.cuda.current_blas_handle())
    return lambda *arguments: int(function(handle, *arguments))


def small_groups(count: int, dtype: torch.dtype) -> Case:
    source = random.Random(count)
    sizes = [source.choices(SMALL_SIZES, k=3) for _ in range(count)]
    a = Pile([(k, m) for m, _, k in sizes], dtype)
    b = Pile([(n, k) for _, n, k in sizes], dtype)
    c = Pile([(n, m) for m, n, _ in sizes], dtype)
    name = f"{'S' if dtype == torch.float32 else 'D'}gemmGroupedBatched"
    wide, narrow = (grouped_arguments(a, b, c, integer) for integer in (c_int64, c_int32))
    theirs = cublas_function(name)

    def peer() -> Tensor:
        if status := theirs(*narrow):
            raise api.Refusal(f"cublas{name} gave status {status}")
        return c.values

    m, n, k = (sum(column) // count for column in zip(*sizes, strict=True))
    return Case(
        problem=api.GemmProblem(
            m, n, k, count, type=CODES[dtype], pointerArrays=1, grouping=api.GROUPS_LISTED
        ),
        flops=2 * sum(map(math.prod, sizes)),
        bytes=sum(pile.values.nbytes for pile in (a, b, c)),
        ours=lambda handle: handle.call(name, *wide),
        result=c.values,
        expect=lambda: expect_piles(a, b, c),
        peer=peer,
        can_capture=False,  # cuBLAS copies the sizes from the host's memory
    )
