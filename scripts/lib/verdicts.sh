# shellcheck shell=bash
# Keeps the passes of ptxas and of the interpreter between full runs. Sourced by scripts/test.

# hash_objects PATTERN... hashes what the build compiled from the sources that match, which takes in
# their headers, the compiler and its flags. sample.c only picks kernels, and judges none.
hash_objects() {
    local pattern objects
    for pattern; do
        mapfile -t objects < <(find "${build:?}"/{.,tests}/CMakeFiles -path "*.dir/$pattern.o" \
            ! -name sample.c.o | sort)
        ((${#objects[@]})) || { note "Nothing was compiled from $pattern" && return 1; }
        cat "${objects[@]}" | sha256sum
    done
}

# open_verdicts CHECKER VERSION drops those of any other version.
open_verdicts() {
    local kept=${tools:?}/cache/verdicts/$1 name
    name=$(sha256sum <<<"$2" | cut -c 1-32)
    mkdir -p "$kept/$name" "$ANYBLAS_TEST_VERDICTS"
    find "$kept" -mindepth 1 -maxdepth 1 ! -name "$name" -exec rm -rf {} +
    ln -sfn "$kept/$name" "$ANYBLAS_TEST_VERDICTS/$1"
}

# The rest of the library is in each verdict's key: see tests/support/kernels/verdicts.h.
use_kept_verdicts() {
    local version
    export ANYBLAS_TEST_VERDICTS=${scratch:?}/verdicts
    version=$(hash_objects 'base/*' 'support/*' 'interpreter/*' 'ptx/ir/*' 'backends/caps.c' \
        backends/profiles.c ptx/test_interpreted.c)
    open_verdicts interpreter "$version"
    have ptxas || return 0
    version=$(hash_objects base/buffer.c support/files.c 'support/kernels/verdicts.c' \
        ptx/test_ptxas.c && ptxas --version && sha256sum <"$(type -P ptxas)")
    open_verdicts ptxas "$version"
}
