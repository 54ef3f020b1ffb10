# shellcheck shell=bash
# Makes Mesa's drivers open GPUs that are not there: they compile, and run nothing. Sourced after
# mesa.sh.

declare -A gpu_targets=(
    [polaris10]=amd-gcn [vega10]=amd-gcn [navi21]=amd-rdna2 [navi31]=amd-rdna3
    [tgl]=intel-xe [dg2]=intel-arc [bmg]=intel-xe2
)
intel_shim=${tools:?}/intel-shim/libintel_noop_drm_shim.so

# Only the shim is built. It stands in for the kernel's driver, and Debian does not ship it.
compile_intel_shim() {
    local meson=$1 shim=src/intel/tools/${intel_shim##*/}
    backports_apt source --download-only --tar-only mesa
    tar --extract --strip-components 1 --file mesa_*.orig.tar.*[^c]
    # The distribution's Python is the one that has the packages below.
    export PATH=/usr/bin:$PATH PYTHONPATH=$meson/usr/lib/python3/dist-packages
    python3 -m mesonbuild.mesonmain setup build --buildtype plain --wrap-mode nodownload \
        -Dauto_features=disabled -Dtools=drm-shim,intel -Dexpat=enabled -Dplatforms= \
        -Dgallium-drivers= -Dvulkan-drivers= -Dopengl=false -Dglx=disabled
    ninja -C build -j "${jobs:?}" "$shim"
    cp "build/$shim" "$intel_shim"
}

install_intel_shim() {
    [[ -f $intel_shim ]] && return 0
    local folder=${intel_shim%/*}
    install_packages c++=g++ flex=flex bison=bison pkg-config=pkg-config xz=xz-utils libdrm-dev \
        libexpat1-dev zlib1g-dev python3-mako python3-packaging python3-setuptools python3-yaml
    rm -rf "$folder"
    unpack_backports "$folder/meson" meson
    note "Building $intel_shim; the log is $folder.log"
    mkdir "$folder/source"
    (
        cd "$folder/source" || exit
        compile_intel_shim "$folder/meson"
    ) &>"$folder.log"
    rm -rf "$folder/source" "$folder/meson"
}

use_stub_amd() {
    export RADV_FORCE_FAMILY=$1
    use_backported_mesa radeon && return 0
    # Mesa 22.3 knows this one by another name.
    if [[ $1 == navi31 ]]; then RADV_FORCE_FAMILY=gfx1100; fi
    use_driver /usr radeon
}

use_stub_intel() {
    export INTEL_STUB_GPU_PLATFORM=$1
    use_backported_mesa intel
}

# compile_for GPU [OPTION...] runs anyblas-compile.
compile_for() (
    local target=${gpu_targets[$1]} preload=
    case $target in
    amd-*) use_stub_amd "$1" ;;
    intel-*) use_stub_intel "$1" && preload=$intel_shim ;;
    esac || exit
    MESA_SHADER_CACHE_DISABLE=true LD_PRELOAD=$preload \
        "${build:?}/anyblas-compile" "$target" "${@:2}"
)
