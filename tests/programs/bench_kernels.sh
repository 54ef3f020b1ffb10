#!/usr/bin/env bash
# `kernels`. The argument is the bench with sabotage.c.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

bench=("$BUILD/anyblas-bench" kernels)

refuses "unknown benchmark 'daxpy'" "${bench[@]}" saxpy daxpy
refuses "--length is '0'" "${bench[@]}" --length 0
refuses "--size is '3x4'" "${bench[@]}" hash --size 3x4
refuses "unknown option '--type'" "${bench[@]}" --type f64
exits 1 "${bench[@]}" --device cuda:99 --json
never_prints .

needs_device
# Two whole blocks and a ragged one; and a square that is ragged along both sides.
small=(--length 2100 --size 37)
sabotaged=("$1" kernels "${small[@]}")

succeeds "${bench[@]}" "${small[@]}" --json
index=0
for name in saxpy product mandelbrot stencil hash expression softmax layernorm; do
    json_is "$name" benchmarks "$index" name
    for row in kernel one_thread all_threads; do
        json_is 0 benchmarks "$index" "$row" mismatches
        json_is_positive benchmarks "$index" "$row" throughput
    done
    index=$((index + 1))
done
json_is 37 benchmarks 1 size
json_is right benchmarks 1 sgemm verdict
json_is_positive benchmarks 1 kernel max_absolute_error
json_is_positive benchmarks 1 kernel max_relative_error
json_is 0 benchmarks 4 kernel max_absolute_error

# SAXPY moves 12 bytes an element, and the copy 8.
saxpy() { json benchmarks 0 "$@"; }
is_quotient "$(saxpy kernel throughput)" 25.2 "$(saxpy kernel median_us)"
is_quotient "$(saxpy copy throughput)" 16.8 "$(saxpy copy median_us)"
is_quotient "$(saxpy copy ratio)" "$(saxpy kernel throughput)" "$(saxpy copy throughput)"
for row in kernel one_thread; do
    awk -v best="$(saxpy "$row" best_us)" -v median="$(saxpy "$row" median_us)" \
        'BEGIN { exit !(0 < best && best <= median) }' || die "$row's best time is not its least"
done

succeeds "${bench[@]}" softmax expression --length 2100 --row 500 --lengths-at-run
prints '^softmax +2000  kernel'

succeeds "${bench[@]}" STENCIL --length 1
prints '^stencil +1  kernel( +[0-9.]+){3} GB/s +-( +0.0e\+00){2} +0$'
never_prints '^saxpy'

exits 1 env SABOTAGE=drop-block "${sabotaged[@]}"
complains 'saxpy: kernel is wrong: element 2048 is '
prints '^hash +2100  kernel( +-){3} Mhash/s .* 52 +WRONG$'
prints '^results: 8 wrong, 0 failed$'

# An error of under 1% in a float, and of the last bit in the results that must be exact.
exits 1 env SABOTAGE=flip-middle-bit "${sabotaged[@]}" saxpy product stencil expression softmax layernorm
prints '^results: 12 wrong, 0 failed$'
exits 1 env SABOTAGE=flip-bit "${sabotaged[@]}" mandelbrot hash --json
for index in 0 1; do
    json_is 1 benchmarks "$index" kernel mismatches
    json_is 1 benchmarks "$index" kernel max_absolute_error
    json_is '' benchmarks "$index" kernel median_us
done
json_is 2 wrong

exits 1 env SABOTAGE=lose-device "${sabotaged[@]}"
complains 'stopping, because the device is lost'
prints ' FAILED$'
never_prints '^product'

exits 1 "${bench[@]}" product --size 2000000000
complains 'the operands take .* GB, and the device has'
