#!/usr/bin/env bash
# anyblas-fit, on the timings of a device that obeys another profile. It needs no GPU.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

predicted_timings=$1
fit=$BUILD/anyblas-fit
shipped=$SOURCE/dispatch/select/profiles

# held_out PROFILE CONDITION, on the first choice over the best and the error in percent.
held_out() {
    awk -v profile="$1" '$1 == profile && $2 == "held" { choice = $5; error = $7 + 0; found = 1 }
        END { exit !(found && ('"$2"')) }' stdout || die "$1 does not have $2"
}

# The library holds just what the shipped files say.
for profile in cuda:sm_90a vulkan:nvidia-vulkan; do
    succeeds "$predicted_timings" "${profile#*:}" bf16 20 "built-in-${profile%:*}.csv"
    succeeds env ANYBLAS_PROFILE="$shipped/${profile%:*}.csv" \
        "$predicted_timings" "${profile#*:}" bf16 20 "loaded-${profile%:*}.csv"
    succeeds cmp {built-in,loaded}-"${profile%:*}.csv"
done

# Each constant is from 0.45 to 2.2 times the shipped one.
awk -F, -v OFS=, 'NR > 2 { $3 *= exp(0.8 * sin(NR * NR)) } 1' "$shipped/cuda.csv" >other.csv
for type in f32 bf16; do
    succeeds env ANYBLAS_PROFILE=other.csv "$predicted_timings" sm_90a $type 120 timings.csv
done
succeeds "$fit" judge timings.csv --profile other.csv
prints '^sm_90a: 240 shapes, [0-9]+ timings, 0 stale$'
held_out given 'choice > 0.98 && error < 2'

succeeds "$fit" make timings.csv -o fitted.csv
held_out start 'choice < 0.97 && error > 10'
held_out new 'choice > 0.98 && error < 4'
succeeds env ANYBLAS_PROFILE=fitted.csv "$BUILD/anyblas" explain --target sm_90a 512 512 512

# A few timings give the same profile each time, and do not wreck it for other shapes.
succeeds env ANYBLAS_PROFILE=other.csv "$predicted_timings" sm_90a f32 4 few.csv
succeeds "$fit" make few.csv -o once.csv
succeeds "$fit" make few.csv -o again.csv
succeeds cmp once.csv again.csv
succeeds "$fit" judge timings.csv
before=$(awk '$2 == "held" { print $5 }' stdout)
succeeds "$fit" judge timings.csv --profile once.csv
held_out given "choice > $before - 0.01"

# A term that is 0 at the start stays so.
printf 'name,class,value\ntarget,,sm_90a\nfill,tiled,0\n' >pruned.csv
succeeds "$fit" make few.csv --profile pruned.csv -o again.csv
holds again.csv '^fill,tiled,0$'

succeeds "$fit" make few.csv --only tile_ -o again.csv
succeeds diff <(grep -v '^t' again.csv) <(grep -v '^t' "$shipped/cuda.csv")
exits 1 cmp again.csv "$shipped/cuda.csv"
refuses "no constant's name starts with 'tyle'" "$fit" make few.csv --only tyle -o again.csv

succeeds "$fit" worth built-in-cuda.csv
prints '^nothing +0 '
prints '^packed_store +0 '
prints '^start +[1-9][0-9]* '

# Algorithms that this release lacks are counted and passed over.
sed 's/^,0,.*/,0,later-64x64/' few.csv >later.csv
succeeds "$fit" judge later.csv
prints ', [1-9][0-9]* stale$'

# damaged SED_SCRIPT COMPLAINT
damaged() {
    sed -E "$1" few.csv >damaged.csv
    exits 1 "$fit" make damaged.csv -o never.csv
    complains "$2"
    [[ ! -e never.csv ]] || die "a profile was written"
}
damaged '/^sm_90a/d' "damaged.csv:3: the first row must be a device's"
damaged 's/^sm_90a/& units=0/' "units is '0'"
damaged '/^,1,/d' "tile is '2'"
damaged '/^,,,/ s/$/ 999:1/' "'999:1' must be the number of a tile"
damaged '/^,,,/ s/$/ 0:-1/' "'0:-1' must"
damaged '/^,,,/ s/$/ 0~0:1/' "'0~0:1' must"
damaged '/^,,,/ s/$/ 0/' "'0' must"
damaged '/^,,,/d' 'no timings'
exits 1 "$fit" judge few.csv built-in-vulkan.csv
complains 'a profile is for one back end'

cp few.csv kept.csv
exits 1 "$fit" make -o few.csv timings.csv
complains 'few.csv is not a profile'
succeeds cmp few.csv kept.csv
refuses 'expected -o' "$fit" make few.csv
refuses 'files of timings' "$fit" judge
