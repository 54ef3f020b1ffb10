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
