#!/usr/bin/env bash
# A wrong result is reported, is not timed, and sets the exit status.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

needs_device
bench=("$1" gemm --no-peer 20 12 30)

succeeds "${bench[@]}"

exits 1 env SABOTAGE=drop-term "${bench[@]}" --json
complains 'f32 NN 20x12x30: anyblas is wrong: C\('
json_is wrong shapes 0 anyblas verdict
json_is '' shapes 0 anyblas device_us
json_is 1 wrong

exits 1 env SABOTAGE=drop-row "${bench[@]}"
complains 'C\(19, 0\) of product 0 is -?nan'
prints ' WRONG '

for type in tf32 bf16 c32 i8; do
    exits 1 env SABOTAGE=drop-term "${bench[@]}" --type "$type"
    complains "$type NN 20x12x30: anyblas is wrong"
done

for fault in drop-bias only-relu close-gaps; do
    exits 1 env SABOTAGE=$fault "${bench[@]}" --activation gelu --ldc 21
    complains 'bias\+gelu ldc 21: anyblas is wrong'
done

# An earlier call's right result must not pass for a later one's.
sweep=("$1" heuristics --no-peer 20 12 30 --top 2)
exits 1 env SABOTAGE=work-once "${sweep[@]}" --check-only --json
json_is right shapes 0 algorithms 0 verdict
json_is wrong shapes 0 algorithms 1 verdict

exits 1 env SABOTAGE=drop-term "${sweep[@]}"
complains 'f32 NN 20x12x30: [a-z]+-.* is wrong: C\('
prints '\(2 WRONG, 0 FAILED\)$'
prints 'results: 2 wrong'
never_prints '  best$'

exits 1 env SABOTAGE=lose-device "${sweep[@]}"
complains 'stopping, because the device is lost'
prints '^algorithms: 1 tried'

exits 1 env SABOTAGE=refuse "${bench[@]}"
prints ' FAILED '

for data in normal positive wide cancelling denormal; do
    exits 1 env SABOTAGE=drop-term "${bench[@]}" --data "$data" --math fast
    complains 'anyblas is wrong'
done

# Every handle gets the math mode, those that only compile kernels too.
exits 3 env SABOTAGE=crash-unless-fast "${bench[@]}"
succeeds env SABOTAGE=crash-unless-fast "${sweep[@]}" --math fast --check-only
