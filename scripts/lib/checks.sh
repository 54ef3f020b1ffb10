# shellcheck shell=bash
# Runs checks, keeps their logs and counts their results. Sourced by scripts/test.

passed=0 failed=0 skipped=0
readonly skip_status=77

# Ends a check without failing it.
skip() {
    echo "$*"
    exit "$skip_status"
}

count_lines() {
    grep --count --extended-regexp "$1" "$2" || true
}

# A check that runs tests lists them in $results, in TAP. Any other check counts as one test.
tally() {
    local name=$1 status=$2 seconds=$3 summary=""
    local skips oks failures
    skips=$(count_lines '^ok .*# SKIP' "$results")
    oks=$(($(count_lines '^ok ' "$results") - skips))
    failures=$(count_lines '^not ok ' "$results")
    if [[ -s $results ]]; then summary="$oks passed; $failures failed; $skips skipped"; fi

    local verdict=ok
    if ((status == skip_status)); then
        verdict=skipped skips=1 summary=$(tail -n 1 "$log")
    elif ((status != 0 || failures > 0)); then
        verdict=FAILED failures=$((failures > 0 ? failures : 1))
    elif [[ ! -s $results ]]; then
        oks=1
    fi
    printf '%-8s %4d s  %s\n' "$verdict" "$seconds" "$summary"
    sed -n 's/^ok .*# SKIP/skipped:/p' "$results" | sort | uniq --count
    if [[ $verdict == FAILED ]]; then
        tail -n 60 "$log" | cut -c 1-400 | sed 's/^/    /'
        echo "    The whole log of \"$name\" is $log"
    fi
    passed=$((passed + oks)) failed=$((failed + failures)) skipped=$((skipped + skips))
}

# check NAME COMMAND... runs the command in a subshell that ends at its first failure. Never
# call it as a condition: there bash would ignore those failures.
check() {
    local name=$1 start=$SECONDS status
    log=${logs:?}/${name// /-}.log
    results=$logs/${name// /-}.tap
    : >"$results"
    printf '%-34s' "$name"
    set +e
    (
        set -e
        "${@:2}"
    ) &>"$log"
    status=$?
    set -e
    tally "$name" "$status" $((SECONDS - start))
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
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0))
}
