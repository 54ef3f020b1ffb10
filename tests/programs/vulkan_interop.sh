#!/usr/bin/env bash
# The programs that bring a Vulkan device of their own. scripts/test validates the example too.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

refuses '^usage' "$BUILD/vulkan_interop" --unknown
refuses '^usage' "$BUILD/anyblas-replay" 0
refuses '^usage' "$BUILD/anyblas-replay" 12x

needs_vulkan
succeeds "$BUILD/vulkan_interop"
prints_exactly 'a plain call: 1536 of 1536 entries agree' \
    'replay '{1,2,3}': 1536 of 1536 entries agree'

succeeds "$BUILD/anyblas-replay" 3
prints '^ +3( +[0-9]+\.[0-9]+){5}$'
