#!/usr/bin/env bash
# Outside programs build against an installed copy that has since been moved.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

succeeds "$CMAKE" --install "$BUILD" --prefix "$scratch/first"
mv first moved
prefix=$scratch/moved

has_header=OFF
[[ ! -e $prefix/include/anyblas/vulkan.h ]] || has_header=ON
[[ $has_header == "$HAVE_VULKAN" ]] || die "vulkan.h must come with the back end, and only with it"

installed_programs_work "$prefix"
outside_project_works -DCMAKE_PREFIX_PATH="$prefix" -DWANTED_VERSION="$VERSION"

have pkg-config || skip "pkg-config is not installed"
export PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig
succeeds pkg-config --modversion anyblas
starts_with "$VERSION"

read -ra flags < <(pkg-config --cflags --libs anyblas)
succeeds "$CC" "$here/outside/main.c" -o shared "${flags[@]}" -Wl,-rpath,"$prefix/$LIBDIR"
outside_program_works ./shared

rm "$prefix/$LIBDIR"/libanyblas.so*
read -ra flags < <(pkg-config --static --cflags --libs anyblas)
succeeds "$CC" "$here/outside/main.c" -o static "${flags[@]}"
outside_program_works ./static
