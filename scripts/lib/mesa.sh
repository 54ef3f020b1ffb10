# shellcheck shell=bash
# Mesa from Debian's backports, kept apart from the system's, and the choice of a Vulkan driver.
# Sourced after setup.sh.

readonly backports_suite=bookworm-backports
mesa=${tools:?}/mesa

# apt-get with the backports as its only source, and with lists of its own.
backports_apt() {
    local state=$tools/backports
    apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" \
        -o APT::Sandbox::User="$(id --user --name)" "$@"
}

# The backports come from the mirror that the system has for its own release.
open_backports() {
    local state=$tools/backports mirror
    local key=/usr/share/keyrings/debian-archive-keyring.gpg
    have apt-get || return 1
    # shellcheck disable=SC2016 # apt-get expands it
    local query=(indextargets --no-release-info --format '$(REPO_URI)')
    mirror=$(apt-get "${query[@]}" "Release: ${backports_suite%-*}" 'Component: main' | sed -n 1p)
    [[ -n $mirror ]] || return 1
    mkdir -p "$state/lists/partial" "$state/cache"
    printf "%s [signed-by=$key] %s $backports_suite main\n" deb "$mirror" deb-src "$mirror" \
        >"$state/sources.list"
    backports_apt update
}

# unpack_backports PREFIX PACKAGE... installs nothing, and fails if it cannot get them all.
unpack_backports() {
    local prefix=$1 archive
    shift
    [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return 0
    note "Unpacking $* from $backports_suite into $prefix"
    rm -rf "$prefix"
    mkdir -p "$prefix"
    if ! { open_backports && (cd "$prefix" && backports_apt download "$@"); }; then
        note "That failed; it needs Debian 12"
        return 1
    fi
    for archive in "$prefix"/*.deb; do
        dpkg-deb --extract "$archive" "$prefix" && rm "$archive" || return 1
    done
    echo "$*" >"$prefix/.packages"
}

# The system's mesa-vulkan-drivers brings the other libraries that these need.
install_backported_mesa() {
    unpack_backports "$mesa" mesa-vulkan-drivers libdrm2 libdrm-amdgpu1
}

has_backported_mesa() {
    [[ -f $mesa/.packages ]]
}

# use_driver PREFIX NAME hides all other drivers, or fails if PREFIX has none of that name.
use_driver() {
    local manifests
    manifests=$(compgen -G "$1/share/vulkan/icd.d/$2_icd*.json" | paste -sd :) || return 1
    export VK_DRIVER_FILES=$manifests VK_ICD_FILENAMES=$manifests ANYBLAS_DEVICE=vulkan
}

# use_backported_mesa NAME
use_backported_mesa() {
    local libraries
    has_backported_mesa && use_driver "$mesa/usr" "$1" || return 1
    libraries=$(dirname "$mesa"/usr/lib/*/"libvulkan_$1.so")
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}
