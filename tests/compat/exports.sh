#!/usr/bin/env bash
# The stand-ins' names, versions and prototypes, against NVIDIA's where those are installed.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/../programs/common.sh"

exported() {
    nm --dynamic --defined-only "$1" | awk '$2 == "T" { print $3 }' | sort
}

for file in libcublas{,Lt}.so.{12,13}; do
    succeeds readelf --dynamic "$BUILD/compat/$file"
    prints "SONAME.*\[$file\]"
    exported "$BUILD/compat/$file" >stdout
    prints "^cublas(LtMatmul|Sgemm_v2_64)@@$file$"
    ! grep -v "^cublas.*@@$file$" stdout || die "$file has those in another version"
done
succeeds diff "$BUILD/blas/compat/coverage.md" "$SOURCE/docs/coverage.md"

toolkit=${CUDA_HOME:-/usr/local/cuda}
[[ -e $toolkit/include/cublas_v2.h ]] || skip "NVIDIA's cuBLAS is not installed; the rest passed"
# A later release may have more.
if grep -Eq 'define CUBLAS_VER_MINOR ([0-9]|1[01])$' "$toolkit/include/cublas_api.h"; then
    for file in "$toolkit"/lib64/libcublas{,Lt}.so.13; do
        [[ -e $file ]] || continue
        comm -23 <(exported "$file") <(exported "$BUILD/compat/${file##*/}") >stdout
        never_prints .
    done
fi

# Each argument must have the size, and be a pointer or not, as in NVIDIA's headers.
have c++ || skip "there is no C++ compiler; the rest passed"
grep -q 'define CUBLAS_VER_MAJOR 13' "$toolkit/include/cublas_api.h" || skip "the headers are not 13's"
cat >prototypes.cpp <<'EOF'
#include <cublas.h>
#include <cublasLt.h>
#include <type_traits>
using anyblasComplex = cuComplex;
using anyblasDoubleComplex = cuDoubleComplex;
template <class T>
constexpr int kind = std::is_pointer_v<T> ? 0 : sizeof(T) + 100 * std::is_floating_point_v<T> + 200 * std::is_class_v<T>;
template <> constexpr int kind<void> = -1;
using anyblasStatus_t = int;
struct uintptr; // any result
template <class Result, class... Ours> struct takes {
    template <class R, class... Theirs> static constexpr bool like(R (*)(Theirs...))
    {
        if constexpr (!std::is_same_v<Result, uintptr>)
            if (kind<Result> != kind<R>)
                return false;
        return ((kind<Ours> == kind<Theirs>) && ...);
    }
};
#include "checks"
EOF
compile() { c++ -std=c++17 -fsyntax-only -w -isystem "$toolkit/include" prototypes.cpp; }
# C++ overloads five. The three Ex forms among them share their rows with _64 forms.
sed -nE 's/^COMPAT_API (\w+) (cublas\w+)\((.*)\)$/static_assert(takes<\1, \3>::like(\2));/p' \
    "$BUILD"/blas/compat/cublas*.c | sed -E 's/\ba[0-9]+//g; s/, void>/>/; s/uintptr_t/uintptr/' |
    grep -Ev 'cublas(Gemm(Batched|StridedBatched)?Ex|.etEmulationStrategy)\)' >checks
for later in ForStream GroupedMatrix; do
    grep -q $later "$toolkit/include/cublasLt.h" || sed -i /$later/d checks
done
(($(wc -l <checks) > 550)) || die "the entry points were not found"
succeeds compile
echo 'static_assert(takes<int, void *, int64_t, void *, int, void *>::like(cublasSnrm2_v2));' >>checks
exits 1 compile
