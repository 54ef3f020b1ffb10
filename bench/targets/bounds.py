"""Results in float64, and how far a right one may be from them. docs/accuracy.md has the terms."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

F32_UNIT = 2.0**-24


class Estimate(NamedTuple):
    value: Tensor  # a NaN where the result must be left alone
    bound: Tensor


def error_over_root_energy(dtype: torch.dtype, k: int) -> float:
    rounded = 32 * (2.0**-53 if dtype == torch.float64 else F32_UNIT) * math.sqrt(k)
    truncated = F32_UNIT * k if dtype.itemsize < 4 else 0
    narrow = 2.0**-9 * math.sqrt(min(k, 128) + 4) if dtype.itemsize == 1 else 0
    return rounded + truncated + narrow


def product(left: Tensor, right: Tensor, dtype: torch.dtype) -> Estimate:
    """left @ right, of factors that are stored as `dtype`."""
    left, right = left.double(), right.double()
    energy = left.square() @ right.square()
    bound = energy.sqrt_().mul_(error_over_root_energy(dtype, left.shape[1]))
    return Estimate(left @ right, bound)


def activation_error(argument: Estimate, slope: float) -> Tensor:
    return slope * argument.bound + 2.0**-21 * (argument.value.abs() + argument.bound).clamp(min=1)


def gated(gate: Estimate, up: Estimate) -> Estimate:
    factor = functional.silu(gate.value)
    bound = activation_error(gate, 1.1) * (up.value.abs() + up.bound) + factor.abs() * up.bound
    return rounded(Estimate(factor * up.value, bound), F32_UNIT)


def gelu(x: Estimate) -> Estimate:
    return Estimate(functional.gelu(x.value), activation_error(x, 1.13))


def plus(x: Estimate, addend: Tensor) -> Estimate:
    return rounded(Estimate(x.value + addend.double(), x.bound), F32_UNIT)


def rounded(x: Estimate, unit: float) -> Estimate:
    return Estimate(x.value, x.bound + unit * (x.value.abs() + x.bound))


def in_bf16(x: Estimate) -> Estimate:
    return rounded(x, 2.0**-8)


def joined(parts: list[Estimate]) -> Estimate:
    values, bounds = zip(*parts, strict=True)
    return Estimate(torch.cat(values), torch.cat(bounds))


def count_wrong(result: Tensor, expected: Estimate) -> int:
    result = result.reshape(expected.value.shape)
    is_near = (result.double() - expected.value).abs_() <= expected.bound
    is_left_alone = result.isnan() & expected.value.isnan()
    return int((~(is_near | is_left_alone)).count_nonzero())
