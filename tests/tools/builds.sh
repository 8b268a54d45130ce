# shellcheck shell=bash
# The build folders that the checks use. configure_NAME installs what build/NAME needs and sets it
# up. Source common.sh first.

everything=(-Dwerror=true -Dchecks=true -Dtests=enabled -Dexamples=enabled)
sanitizers=('-Db_sanitize=address,undefined' -Db_lundef=false -Doptimization=1 -Ddebug=true)
sanitizer_flags='-fno-sanitize-recover=all'

configure_test() {
    need_packages "${optional_packages[@]:?}"
    CC=gcc configure test "${everything[@]}" --buildtype=debugoptimized
}

configure_lint() {
    need_packages "${optional_packages[@]}" clang
    CC=clang configure lint "${everything[@]}" --buildtype=plain -Ddefault_library=static
}

configure_sanitize() {
    need_packages "${optional_packages[@]}" clang libclang-rt-dev llvm
    CC=clang configure sanitize "${everything[@]}" "${sanitizers[@]}" \
        -Dc_args="$sanitizer_flags"
}

configure_coverage() {
    need_packages "${optional_packages[@]}"
    CC=gcc configure coverage "${everything[@]}" -Dchecks=false --buildtype=debug -Db_coverage=true
}

configure_release() {
    need_packages libcmocka-dev libwebsockets-dev libenet-dev libode-dev libpopt-dev libcjson-dev \
        libcsv-dev "${quic_packages[@]:?}"
    configure release -Dtests=enabled -Dexamples=enabled --buildtype=release
}

configure_fuzz() {
    need_packages libcmocka-dev clang libclang-rt-dev llvm "${quic_packages[@]}"
    CC=clang configure fuzz -Dwerror=true -Dchecks=true -Dtests=enabled -Dexamples=disabled \
        -Dfuzz=true -Ddefault_library=static "${sanitizers[@]}" \
        -Dc_args="$sanitizer_flags -fsanitize=fuzzer-no-link"
}

configure_abi() {
    need_packages libwebsockets-dev libenet-dev "${quic_packages[@]}" abigail-tools
    CC=gcc configure abi -Dtests=disabled -Dexamples=disabled -Ddefault_library=shared \
        --buildtype=debug
}

portable=(-Dwerror=true -Dchecks=true -Dtests=enabled -Dauto_features=disabled
    --buildtype=debugoptimized)

configure_core() {
    need_packages libcmocka-dev
    configure core "${portable[@]}" -Ddefault_library=static
}

configure_cross_windows() {
    need_packages gcc-mingw-w64-x86-64-win32 wine wine64
    configure cross_windows "${portable[@]}" --cross-file "${root:?}/tests/cross/windows.ini"
}

configure_cross_aarch64() {
    need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    configure cross_aarch64 "${portable[@]}" --cross-file "$root/tests/cross/aarch64.ini"
}

configure_cross_wasm() {
    need_packages node-ws
    configure_wasm cross_wasm "${portable[@]}"
}

# run_tests BUILD [NAME...]
run_tests() {
    local folder=$root/build/$1 status=0
    "configure_$1"
    (($# > 1)) || build "$1"
    rm -f "$folder/meson-logs/testlog.json"
    meson test -C "$folder" --print-errorlogs "${@:2}" || status=$?
    python3 "$root/tests/tools/tally.py" "$folder/meson-logs/testlog.json"
    return "$status"
}
