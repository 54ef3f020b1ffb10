#!/usr/bin/env bash
# The examples run, and say what they should.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

succeeds "$BUILD/query_selector"
prints '^4096x4096x4096: standard$'
prints '^8x512x256: skinny$'
prints '^64x64x8192: split-k$'

# On Vulkan nothing else would read this example's PTX.
if have ptxas; then
    sed -n '/^static const char ptx/,/;$/ s/^[^"]*"\(.*\)\\n".*/\1/p' \
        "$SOURCE/examples/scale_matrix.c" >scale.ptx
    succeeds ptxas --verbose --warning-as-error --gpu-name sm_75 scale.ptx
    complains "entry function 'scale'"
fi

needs_device
succeeds "$BUILD/first_sgemm"
prints '262144 of 262144 entries agree'
prints '^time: [0-9.]+ ms'

succeeds "$BUILD/scale_matrix"
prints_exactly '   2.5  12.5  22.5  32.5' '   5.0  15.0  25.0  35.0' '   7.5  17.5  27.5  37.5' \
    '  10.0  20.0  30.0  40.0'

succeeds "$BUILD/fused_expression"
prints_exactly 'a + b - c: 109 118 127 136' 'with a new a and b: 7.5 4.5 1.5 -1.5'

# The logistic function of -4 and of 4.
succeeds "$BUILD/two_layers"
prints_exactly '0 xor 0: 0.018' '0 xor 1: 0.982' '1 xor 0: 0.982' '1 xor 1: 0.018'

succeeds env ANYBLAS_LOG=1 "$BUILD/gated_mlp"
prints_exactly "1536 of 1536 outputs agree with the host's"
[[ $(grep -c GemmFused stderr) == 2 ]] || die "there were not two calls"
