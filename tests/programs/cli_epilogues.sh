#!/usr/bin/env bash
# explain and emit with formulas and scales, and the operands that a formula implies.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

problem=(--target sm_90a --trans TN 512 256 512)
explain=("$BUILD/anyblas" explain "${problem[@]}" --type bf16)

# has_operands FORMULA "NAME, TYPE per WHAT; ..." [OPTION...]
has_operands() {
    succeeds "${explain[@]}" --epilogue "$1" "${@:3}"
    [[ $(sed -n 's/^operand: //p' stdout | paste -sd';') == "$2" ]] || die "the operands are not: $2"
}

has_operands 'gelu(x + bias) + residual' 'bias, bf16 per row;residual, bf16 per element'
prints '^epilogue: gelu\(x \+ bias\) \+ residual$'
has_operands 'silu(gate) * up' ''
has_operands 'x * 1e3 + .5e-1 * c' '' --beta 1
has_operands 'y = max(x, 0); top = max(max(y, 1)); y == other' \
    'top, f32 per product;other, bf16 per element'
has_operands 'old = old + x; old' 'old, bf16 per element'
has_operands 'total = sum(x + bias2)' 'total, f64 per product;bias2, f64 per row' --type f64
has_operands 'x + bias' 'bias, f32 per row' --wide-output
has_operands 'kept = x > 0; norms = sum(x * x); x * up' \
    'kept, mask per element;norms, f32 per column;up, f16 per product' \
    --operand kept:element:mask --operand=norms:column --operand up:product:f16 --batch 3
has_operands 'x + bias' 'bias, bf16 per row' --type i8 --scales row

succeeds "${explain[@]}" --epilogue 'x + bias' --json
json_is 'x \+ bias' problem epilogue
json_is row problem operands 0 per

# A gate doubles A, whose stride must follow.
printf 'm,n,k,batch,type\n512,256,512,4,bf16\n' >rows.csv
succeeds "$BUILD/anyblas" explain --target sm_90a rows.csv --epilogue 'gate * up'
prints '^line 2: bf16 NN 512x256x512 batch 4 gated$'

for options in '' --epilogue=x+bias --epilogue=gate*up '--scales row' '--scales block'; do
    # shellcheck disable=SC2086
    succeeds "$BUILD/anyblas" emit "${problem[@]}" --type e4m3 $options
    cksum <stdout >>kernels
done
[[ -z $(sort kernels | uniq --repeated) ]] || die "two options gave the same kernel"

exits 1 "${explain[@]}" --epilogue 'gleu(x)'
complains gleu
exits 1 "${explain[@]}" --epilogue 'top = max((x'
exits 1 "${explain[@]}" --scales block
refuses "--scales is 'tile'" "${explain[@]}" --scales tile
refuses '--operand goes with --epilogue' "${explain[@]}" --operand a:row
explain+=(--epilogue 'x + a')
refuses 'must be like bias:row' "${explain[@]}" --operand a
refuses 'must be per row, column' "${explain[@]}" --operand a:rows
refuses 'must be of f32' "${explain[@]}" --operand a:row:c32
refuses 'declares a twice' "${explain[@]}" --operand a:row --operand a:column
refuses 'given over 12 times' "${explain[@]}" --operand=a{1..13}:row
refuses 'over 12 operands' "${explain[@]}" --operand=a{1..12}:row
refuses 'longer than 63' "${explain[@]}" --operand "$(printf 'a%.0s' {1..64}):row"
