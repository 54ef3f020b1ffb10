# shellcheck shell=bash
# Runs checks, keeps their logs and counts their results. Sourced by scripts/test.

readonly skip_status=77 skip_list=scripts/allowed-skips

# Ends a check, which fails unless the reason is an allowed one.
skip() {
    echo "$*"
    exit "$skip_status"
}

count_lines() {
    grep --count --extended-regexp "$1" "$2" || true
}

# Prints the reason for each skip in $results.
skip_reasons() {
    sed -nE 's/^ok .*# SKIP *(.*)/\1/p' "$results" | sed 's/^$/no reason was given/'
}

# Prints those that fail the run.
refused_reasons() {
    [[ ${allows_any_skip:?} == 0 ]] || return 0
    skip_reasons | grep --invert-match --extended-regexp \
        --file <(sed -E '/^(#|$)/d; s/.*/^(&)/' "$skip_list") || true
}

# A check that runs tests lists them in $results, in TAP. Any other check counts as one test.
tally() {
    local name=$1 status=$2 seconds=$3 cpu_seconds=$(($4 + $5)) summary="" verdict=ok
    local skips oks failures refused
    if ((status == skip_status)); then
        echo "ok # SKIP $(tail -n 1 "$log")" >>"$results"
        verdict=skipped
    fi
    skips=$(count_lines '^ok .*# SKIP' "$results")
    oks=$(($(count_lines '^ok ' "$results") - skips))
    failures=$(count_lines '^not ok ' "$results")
    if ((status != 0 && status != skip_status && failures == 0)); then failures=1; fi
    refused=$(refused_reasons | wc -l)
    failures=$((failures + refused)) skips=$((skips - refused))

    if ((failures > 0)); then verdict=FAILED; fi
    if [[ -s $results ]]; then
        summary="$oks passed; $failures failed; $skips skipped"
    elif ((failures == 0)); then
        oks=1
    fi
    printf '%-8s %4d s, %4d s of CPU  %s\n' "$verdict" "$seconds" "$cpu_seconds" "$summary"
    skip_reasons | sort | sed 's/^/skipped: /' | uniq --count
    refused_reasons | sort --unique | sed 's/^/    This is no allowed reason to skip: /'
    if ((failures > refused)); then
        tail -n 60 "$log" | cut -c 1-400 | sed 's/^/    /'
        echo "    The whole log of \"$name\" is $log"
    fi
    echo "$oks $failures $skips $refused" >>"${scratch:?}/tally"
}

run_logged() {
    (
        set -e
        "$@"
    ) &>"$log"
}

# check NAME COMMAND... runs the command in a subshell that ends at its first failure. Never
# call it as a condition: there bash would ignore those failures.
check() {
    local name=$1 status timing TIMEFORMAT='%0R %0U %0S'
    log=${logs:?}/${name// /-}.log
    results=$logs/${name// /-}.tap
    : >"$results"
    printf '%-34s' "$name"
    set +e
    { time run_logged "${@:2}"; } 2>"$scratch/time-$name"
    status=$?
    set -e
    read -ra timing < <(tail -n 1 "$scratch/time-$name")
    tally "$name" "$status" "${timing[@]}"
}

# start_job COMMAND... runs it in the background, and holds its output back for finish_job. It gets
# a process group, so that all of it can be ended.
start_job() {
    set -m
    "$@" </dev/null &>"$scratch/job" &
    job=$!
    set +m
}

finish_job() {
    local status=0
    wait "$job" || status=$?
    job=
    cat "$scratch/job"
    return "$status"
}

end_job() {
    [[ -z ${job:-} ]] || kill -- "-$job" || true
}

# Prints the tests that passed, failed and were skipped, and the skips that were refused.
totals() {
    awk '{ for (i = 1; i <= 4; i++) sum[i] += $i } END { print sum[1], sum[2], sum[3], sum[4] }' \
        "$scratch/tally"
}

# Fails if this check's log so far matches.
forbid_in_log() {
    if grep --quiet --extended-regexp "$1" "$log"; then
        local first
        first=$(grep --extended-regexp --max-count 3 --after-context 12 "$1" "$log")
        printf '\nThe log must not match "%s", but has:\n%s\n' "$1" "$first"
        return 1
    fi
}

# Fails if any check did.
summarise() {
    local passed failed skipped refused_skips
    read -r passed failed skipped refused_skips < <(totals)
    if ((refused_skips > 0)); then
        echo "$refused_skips of the failures are skips that $skip_list does not list. Install what"
        echo "they lack (for ptxas, ruff and the newest lavapipe, put micromamba or conda on PATH),"
        echo "or pass --allow-skips to do without."
    fi
    if ((failed > 0)); then echo "To repeat this run, set ANYBLAS_TEST_SEED=$ANYBLAS_TEST_SEED"; fi
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0))
}
