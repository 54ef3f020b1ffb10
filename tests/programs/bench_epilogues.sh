#!/usr/bin/env bash
# anyblas-bench gemm --epilogue passes right results, and catches wrong ones.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

bench=("$1" gemm --no-peer 20 12 30)
layer='gelu(x + bias) + residual'
outputs=(--check-only --batch 2 --beta 2 --ldc 23 --operand kept:element:f16 --operand rows:row
    --operand scale:column)
many='kept = x + c; rows = sum(kept * scale); top = max(abs(x)); kept / 3'

refuses 'does not go with --cpu' "${bench[@]}" --epilogue x --data normal
refuses 'real floats .*, and not i8 NN' "${bench[@]}" --epilogue x --type i8
refuses 'real floats .*, and not f32 NN 20x12x30 bias' "${bench[@]}" --epilogue x --fused

needs_device
succeeds "${bench[@]}" --epilogue "$layer" --json
json_is 'gelu\(x \+ bias\) \+ residual' epilogue
json_is right shapes 0 anyblas verdict
json_is_positive shapes 0 anyblas device_us
json_is_positive shapes 0 anyblas host_us
succeeds "${bench[@]}" --epilogue 'silu(gate) * up' --type bf16 --batch 2 --check-only
prints ' right  .* gated$'
succeeds "${bench[@]}" --epilogue "$many" "${outputs[@]}"

# catches NAME OTHER_FORMULA OPTION...
catches() {
    exits 1 env SABOTAGE=other-formula OTHER_FORMULA="$2" "${bench[@]}" "${@:3}"
    complains "anyblas is wrong: $1\\([0-9]+, [0-9]+\\) of product [01] is "
}

catches C "${layer/gelu/gelu_tanh}" --epilogue "$layer"
catches C 'silu(up) * gate' --epilogue 'silu(gate) * up' --type bf16 --batch 2
catches rows "${many/kept \* scale/x * scale}" --epilogue "$many" "${outputs[@]}"
catches top "${many/abs(x)/-abs(x)}" --epilogue "$many" "${outputs[@]}"

exits 1 env SABOTAGE=fused-drop-term "${bench[@]}" --epilogue "$layer" --json
json_is wrong shapes 0 anyblas verdict
json_is '' shapes 0 anyblas device_us
exits 1 env SABOTAGE=drop-term "${bench[@]}" --epilogue "$layer"
complains 'anyblas is wrong: in the bare product, C\('

exits 1 "${bench[@]}" --epilogue 'gleu(x)'
complains 'anyblas failed: .*gleu'
exits 1 "${bench[@]}" --epilogue 'i32(x) % 2'
complains "cannot check a formula with 'i32'"
exits 1 "${bench[@]}" --epilogue 'sqrt(-1 - abs(x))'
complains 'anyblas failed: no value of C can be checked'
exits 1 "${bench[@]}" --epilogue 'x + a' --operand a:row:i8
complains 'only operands that are floats, and a is not'

needs_vulkan
succeeds env TWINS=1 "$2" gemm --device vulkan 20 12 30 --epilogue "$layer" --html report.html
prints '^epilogue: .* \(cuBLAS: none, only the bare product\)$'
prints ' right +[0-9.]+ +[0-9.]+ +[0-9.]+e-[0-9]+ +[0-9.]+  '
holds report.html 'The peer runs the bare product'
