#!/usr/bin/env bash
# run_paths.sh CMAKE BUILD: nothing that is built or installed looks for libraries in the working
# folder, as it would through an empty or a relative entry of its run path.
set -euo pipefail

prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
"$1" --install "$2" --prefix "$prefix" >/dev/null

# Prints "FILE RUN_PATH" for each ELF file that has one. Nested builds have tests of their own.
run_paths() {
    find "$1" -mindepth 1 \( -name CMakeFiles -o -type d -exec test -e {}/CMakeCache.txt \; \) \
        -prune -o -type f \( -perm -u+x -o -name '*.so*' \) -print |
        while read -r file; do
            readelf --dynamic "$file" 2>/dev/null |
                sed -En "s|.*\(R(UN)?PATH\).*\[(.*)\]|$file \2|p" || true
        done
}

entry='(/|[$]ORIGIN)[^:]*'
if { run_paths "$2" && run_paths "$prefix"; } | tee "$prefix/found" | grep -Ev " $entry(:$entry)*$"; then
    echo "These have an empty or a relative entry."
    exit 1
fi
grep -q "^$prefix/" "$prefix/found"
