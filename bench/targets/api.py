"""The part of anyblas's C API that fusion.py calls."""

import ctypes
from ctypes import (
    Structure,
    byref,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from typing import Any

OP_N, OP_T = 0, 1
R_32F, R_64F, R_16BF, R_8F_E4M3 = 0, 1, 14, 28
COMPUTE_32F = 68
PER_ELEMENT, PER_ROW = 0, 1
SCALE_PER_ROW, SCALE_1X128, SCALE_128X128 = 1, 2, 3
GROUPS_ALONG_N, GROUPS_ALONG_K, GROUPS_LISTED = 1, 2, 3


def fields(kind: type, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Operand(Structure):
    _fields_ = [
        ("name", c_char_p),
        *fields(c_int32, "type broadcast"),
        ("address", c_void_p),
        *fields(c_int64, "ld stride"),
        ("reserved", c_uint64 * 3),
    ]


class ScaleLayout(Structure):
    _fields_ = [
        *fields(c_int32, "mode reservedWord"),
        *fields(c_int64, "rowStride depthStride stride"),
    ]


class GemmDescriptor(Structure):
    _fields_ = [
        *fields(c_int32, "transa transb"),
        *fields(c_int64, "m n k batchCount"),
        *fields(c_void_p, "alpha beta A B C"),
        *fields(c_int64, "lda ldb ldc strideA strideB strideC"),
        *fields(c_int32, "Atype Btype Ctype computeType"),
        ("bias", c_void_p),
        *fields(c_int32, "activation pointerArrays"),
        ("D", c_void_p),
        *fields(c_int64, "ldd strideD"),
        *fields(c_void_p, "scaleA scaleB"),
        *fields(ScaleLayout, "scaleLayoutA scaleLayoutB"),
        ("epilogue", c_char_p),
        ("operands", ctypes.POINTER(Operand)),
        *fields(c_int32, "operandCount grouping"),
        *fields(c_void_p, "groupEnds groupSizes"),
        ("reserved", c_uint64 * 12),
    ]


class GemmProblem(Structure):
    _fields_ = [
        *fields(c_int64, "m n k batchCount lda ldb"),
        ("workspaceBytes", c_size_t),
        *fields(c_int32, "transa transb type math alignmentA alignmentB"),
        ("pointerArrays", c_int64),
        *fields(c_int32, "wideOutput fused"),
        *fields(c_int64, "strideA strideB"),
        ("beta", c_double),
        *fields(c_int64, "ldc strideC"),
        *fields(c_int32, "alignmentC activation"),
        ("epilogue", c_char_p),
        ("operands", ctypes.POINTER(Operand)),
        *fields(c_int32, "operandCount grouping scaleModeA scaleModeB"),
        ("reserved", c_uint64 * 10),
    ]


class Algorithm(Structure):
    _fields_ = [
        *fields(c_int32, "kernel blockM blockN blockK warpM warpN threadM threadN slices stages"),
        *fields(c_int32, "fragmentA fragmentB products emulation splits splitsLastWave"),
        *fields(c_int32, "cluster repacks"),
        ("threads", c_int64),
        *fields(c_size_t, "sharedBytes workspaceBytes"),
        ("predictedMicroseconds", c_double),
        *fields(c_int32, "bound tuned"),
        ("borrowed", c_int64),
        ("reserved", c_uint64 * 17),
    ]


def problem_of(gemm: GemmDescriptor) -> GemmProblem:
    """For a call with a beta of 0. Its workspace of 0 stands for 32 MiB."""
    alike = "m n k batchCount lda ldb ldc strideA strideB strideC transa transb"
    alike += " epilogue operands operandCount grouping"
    return GemmProblem(
        type=gemm.Atype,
        scaleModeA=gemm.scaleLayoutA.mode,
        scaleModeB=gemm.scaleLayoutB.mode,
        **{name: getattr(gemm, name) for name in alike.split()},
    )


class Refusal(Exception):
    """A call did not succeed."""


class Library:
    def __init__(self, path: str) -> None:
        self.functions = ctypes.CDLL(path)
        self.functions.anyblasGetLastError.restype = c_char_p

    def call(self, name: str, *arguments: object) -> None:
        """A bare Python integer goes as an int, so any other argument must be of a ctypes type."""
        if getattr(self.functions, f"anyblas{name}")(*arguments):
            raise Refusal(self.functions.anyblasGetLastError().decode(errors="replace"))

    def name_of(self, algorithm: Algorithm) -> str:
        name = ctypes.create_string_buffer(96)
        self.call("GetAlgorithmName", byref(algorithm), name, c_size_t(len(name)))
        return name.value.decode()


class Handle:
    """On the current GPU, with a stream of its own unless it is given one."""

    def __init__(self, library: Library, workspace: int, size: int, stream: int = 0) -> None:
        self.library = library
        self.pointer, self.stream, self.selector = c_void_p(), c_void_p(stream), c_void_p()
        library.call("CreateOnDevice", byref(self.pointer), b"cuda:current")
        library.call("SelectorCreateFromHandle", byref(self.selector), self.pointer)
        if not stream:
            self.call("StreamCreate", byref(self.stream))
        self.call("SetStream", self.stream)
        self.call("SetWorkspace", c_void_p(workspace), c_size_t(size))

    def call(self, name: str, *arguments: object) -> None:
        self.library.call(name, self.pointer, *arguments)

    def pin(self, algorithm: Algorithm | None) -> None:
        self.call("SetGemmAlgorithm", byref(algorithm) if algorithm else None)

    def ask(self, question: str, problem: GemmProblem, *arguments: object) -> None:
        self.library.call(f"Selector{question}", self.selector, byref(problem), *arguments)

    def heuristic(self, problem: GemmProblem) -> Algorithm:
        choice = Algorithm()
        self.ask("GetHeuristic", problem, byref(choice))
        return choice

    def first_algorithms(self, problem: GemmProblem, most: int) -> list[Algorithm]:
        algorithms, count = (Algorithm * most)(), c_int32()
        self.ask("ListAlgorithms", problem, algorithms, most, byref(count))
        return list(algorithms)[: count.value]

    def named_algorithm(self, problem: GemmProblem, name: str) -> Algorithm:
        algorithm = Algorithm()
        self.library.call("ParseAlgorithmName", name.encode(), byref(algorithm))
        self.ask("CheckAlgorithm", problem, byref(algorithm))
        return algorithm
