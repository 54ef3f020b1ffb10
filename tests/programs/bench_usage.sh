#!/usr/bin/env bash
# anyblas-bench, as far as it goes with no device.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

bench=$BUILD/anyblas-bench

succeeds "$bench" --help
prints '^usage: anyblas-bench '

succeeds "$bench" dispatch
prints '^classify +[0-9.]+ ns$'
succeeds "$bench" dispatch --target intel-arc --json
json_is intel-arc target
for query in classify heuristic enumeration; do
    json_is_positive "${query}_ns"
done

refuses "unknown target 'sm_1'" "$bench" dispatch --target sm_1
refuses 'a shapes file, or the three sizes' "$bench" gemm 64 64
refuses '--json takes no value' "$bench" gemm --json=yes 1 2 3
refuses "--top is '0'" "$bench" gemm --top 0 1 2 3
refuses 'must be anyblas or cublas' "$bench" gemm --first-call mkl 1 2 3
refuses 'not with a shapes file' "$bench" gemm --trans TN "$SOURCE/bench/gemm.csv"
for math in exact tf32; do
    refuses "--math is '$math', but must be default, pedantic or fast" \
        "$bench" gemm --math "$math" 1 2 3
done
refuses "ANYBLAS_MATH is 'tf32'" env ANYBLAS_MATH=tf32 "$bench" gemm 1 2 3
refuses "--math is 'fast', but ANYBLAS_MATH is 'pedantic'" \
    env ANYBLAS_MATH=pedantic "$bench" gemm --math fast 1 2 3
refuses "--data is 'odd', but must be uniform, normal" "$bench" gemm --data odd 1 2 3
refuses '--data wide needs the type f32 or c32' "$bench" gemm --data wide --type f16 1 2 3
refuses 'does not go with .*--data' "$bench" gemm --data wide --first-call anyblas 1 2 3

exits 1 "$bench" gemm "$SOURCE/bench/accuracy.csv" --group absent
complains 'no shape has the group'
exits 1 "$bench" gemm "$SOURCE/bench/cliffs.csv" --data wide
complains 'nothing to run: a type must be f32 or c32'
exits 1 "$bench" gemm absent.csv
complains '^anyblas-bench: absent.csv: '
printf 'm,n,k\n1,2,3\n4,five,6\n' >bad.csv
exits 1 "$bench" gemm bad.csv
complains "bad.csv:3: n is 'five'"
exits 1 "$bench" gemm "$SOURCE/bench/gemm.csv" --group absent
complains 'no shape has the group'
printf 'm,n,k,type\n1,2,3,f99\n' >foreign.csv
exits 1 "$bench" gemm foreign.csv
complains 'nothing to run'
exits 1 "$bench" gemm --device cuda:99 1 2 3
complains 'cuda'
exits 1 "$bench" gemm --device vulkan --first-call anyblas 1 2 3
complains 'needs a CUDA device'
