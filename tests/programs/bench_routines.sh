#!/usr/bin/env bash
# `routines` on a device. The arguments are the bench with sabotage.c, and with pretend_cuda.c.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

needs_vulkan
small=(--length 101 --size 19x11 --band 5 --batch 3)
sabotaged=("$1" routines --device vulkan --no-peer "${small[@]}")
twinned=(env TWINS=1 "$2" routines "${small[@]}")

# tells_right_from_wrong ARGUMENT... expects every row to pass on both sides, and to fail once a bit
# of its result is flipped.
tells_right_from_wrong() {
    local rows
    rows=$("$BUILD/anyblas-bench" routines --list "$@" | wc -l)
    succeeds "${twinned[@]}" --device vulkan --check-only "$@"
    prints "^rows: $rows run, 0 skipped; results: 0 wrong, 0 failed$"
    never_prints ' - +- +-$' # a row that the peer did not run
    exits 1 env SABOTAGE=flip-middle-bit "${sabotaged[@]}" "$@"
    prints "^rows: $rows run, 0 skipped; results: $rows wrong, 0 failed$"
}

# Every routine once, and the variants that change the shapes of the operands.
tells_right_from_wrong --level 1,2,3 --type c32 --trans C
tells_right_from_wrong srotm drotmg dnrm2 ssbmv dspmv sspr sspr2 sgemmgroupedbatched
tells_right_from_wrong dtpsv strmm --side R --uplo U --diag U

exits 1 env SABOTAGE=drop-row "${sabotaged[@]}" sscal --json
complains 'scal f32 - 101: anyblas is wrong: x\(100, 0\) of product 0 is '
json_is wrong routines 0 anyblas verdict
json_is '' routines 0 anyblas device_us
json_is 1 wrong

exits 1 env SABOTAGE=drift-to-zeros "${sabotaged[@]}" sscal --length 8
complains 'repeated calls drove an operand to zeros'
exits 1 env SABOTAGE=drift-to-denormal "${sabotaged[@]}" sscal --length 8
complains 'repeated calls drove an operand to 5.8[0-9]*e-39'
prints ' FAILED '

exits 1 "${sabotaged[@]}" zgeam --size 2000000000
complains 'the operands take .* GB, and the device has'

succeeds "${twinned[@]}" --device vulkan cdotu ctrsv --trans C --json
json_is C routines 1 trans
for row in 0 1; do
    json_is_positive routines "$row" gb_per_s
    json_is 7 routines "$row" peer samples
    is_quotient "$(json routines "$row" ratio)" "$(json routines "$row" peer device_us)" \
        "$(json routines "$row" anyblas device_us)"
done
json_is 'trsv c32 LCN 19' groups 1 worst_row

# On CUDA the sides share their operands, and the peer must not start from anyblas's result.
succeeds "${twinned[@]}" --device cuda:7 cswap --check-only --json
json_is right routines 0 peer verdict
