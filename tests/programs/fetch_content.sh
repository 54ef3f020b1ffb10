#!/usr/bin/env bash
# Another project takes anyblas from a git URL. The arguments are its CMAKE_PREFIX_PATH.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

have git || skip "git is not installed"

# A repository of its own, so that it holds the sources as they are now, committed or not.
snapshot() {
    git --git-dir="$scratch/anyblas.git" --work-tree="$SOURCE" -C "$SOURCE" -c commit.gpgSign=false \
        -c user.name=test -c user.email=test@example.invalid "$@"
}
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
succeeds git init --bare anyblas.git
succeeds snapshot add --all
succeeds snapshot commit --no-verify --message snapshot

outside_project_works -DREPOSITORY="file://$scratch/anyblas.git" \
    -DCOMMIT="$(snapshot rev-parse HEAD)" -DCMAKE_PREFIX_PATH="$(IFS=';' && echo "$*")"

# It brings the library alone, and leaves the project's settings as they were.
[[ ! -e outside/_deps/anyblas-build/anyblas-bench ]] || die "the programs were built"
[[ ! -e outside/CPackConfig.cmake ]] || die "CPack was set up"
grep -qx 'CMAKE_BUILD_TYPE:STRING=' outside/CMakeCache.txt || die "the build type was set"
