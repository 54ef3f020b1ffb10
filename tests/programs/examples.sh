#!/usr/bin/env bash
# The examples run, and say what they should.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

succeeds "$BUILD/query_selector"
prints '^4096x4096x4096: standard$'
prints '^8x512x256: skinny$'
prints '^64x64x8192: split-k$'

needs_device
succeeds "$BUILD/first_sgemm"
prints '262144 of 262144 entries agree'
prints '^time: [0-9.]+ ms'
