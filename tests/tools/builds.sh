# shellcheck shell=bash
# The build folders that the checks use. Each function installs what its folder needs and sets it
# up. Source common.sh first.

everything=(-Dwerror=true -Dtests=enabled -Dexamples=enabled)
sanitizers=('-Db_sanitize=address,undefined' -Db_lundef=false)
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
    CC=clang configure sanitize "${everything[@]}" "${sanitizers[@]}" -Doptimization=1 \
        -Dc_args="$sanitizer_flags"
}

configure_coverage() {
    need_packages "${optional_packages[@]}"
    CC=gcc configure coverage "${everything[@]}" -Db_coverage=true
}

configure_release() {
    need_packages libcmocka-dev libwebsockets-dev libenet-dev libode-dev libpopt-dev libcjson-dev \
        libcsv-dev
    configure release -Dtests=enabled -Dexamples=enabled --buildtype=release
}

configure_fuzz() {
    need_packages libcmocka-dev clang libclang-rt-dev llvm
    CC=clang configure fuzz -Dwerror=true -Dtests=enabled -Dexamples=disabled -Dfuzz=true \
        -Ddefault_library=static "${sanitizers[@]}" -Doptimization=1 \
        -Dc_args="$sanitizer_flags -fsanitize=fuzzer-no-link"
}
