#!/usr/bin/env bash
# The selector's first choices, on the timings in the repository. It needs no GPU.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

# replays FILES FITTED HELD_OUT, with the least that the first choice over the best may be on each
# part. Raise them when the choices get better. A choice that was never timed escapes the figure, so
# at most one in a hundred may be.
replays() {
    local files
    mapfile -t files < <(compgen -G "$SOURCE/bench/fit/timings/$1.csv")
    succeeds "$BUILD/anyblas-fit" judge "${files[@]}"
    prints ' 0 stale$'
    awk -v fitted="$2" -v held_out="$3" '
        $1 == "shipped" && $NF <= $(NF - 4) / 100 {
            good += $(NF - 3) >= ($2 == "fitted" ? fitted : held_out)
        }
        END { exit good != 2 }' stdout || die "the choices for $1 are worse, or were not timed"
}

replays 'h100-cuda/[!w]*' 0.970 0.968
replays 'h100-vulkan/[!w]*' 0.974 0.955
replays h100-cuda/weights 0.969 0.978
replays h100-vulkan/weights 0.965 0.985
