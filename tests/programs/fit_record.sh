#!/usr/bin/env bash
# From timings on the default device to a profile for it.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

needs_device
bench=("$BUILD/anyblas-bench" heuristics --no-peer --top 3)

printf 'm,n,k,batch,beta\n8,8,3000,1,0\n8,8,3000,1,1\n' >shapes.csv
succeeds "${bench[@]}" shapes.csv --record timings.csv
succeeds "${bench[@]}" 40 24 300 --trans TT --batch 2 --record timings.csv --json
target=$(json device target)
holds timings.csv "^$target( [a-z0-9_]+=[0-9]+)*\$"
holds timings.csv "^,0,$(json shapes 0 algorithm name | sed -E 's/-(split|tail)[0-9]+//')\$"
holds timings.csv '^,,,40,24,300,2,f32,TT,default,.*,0([/~][0-9]+)?:[0-9.e+]+ '

succeeds "$BUILD/anyblas-fit" make timings.csv -o profile.csv
starts_with "$target: 3 shapes, 9 timings, 0 stale"
predicted() {
    succeeds env ANYBLAS_PROFILE="$1" "${bench[@]}" 40 24 300 --trans TT --batch 2 --check-only --json
    json shapes 0 algorithm predicted_us
}
[[ $(predicted profile.csv) != "$(predicted '')" ]] || die "the profile changed no prediction"

cp shapes.csv kept.csv
exits 1 "${bench[@]}" shapes.csv --record shapes.csv
complains 'cannot record in shapes.csv: it is not a timings file'
succeeds cmp shapes.csv kept.csv
exits 1 "${bench[@]}" shapes.csv --record missing/timings.csv
complains 'cannot record in missing/timings.csv'
refuses 'does not go with' "${bench[@]}" shapes.csv --record timings.csv --check-only
