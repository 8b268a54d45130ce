# shellcheck shell=bash
# What tests/run and examples/run share: installing packages and keeping build folders current.
# All progress goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

base_packages=(gcc libc6-dev meson ninja-build pkgconf)
quic_packages=(libngtcp2-dev libngtcp2-crypto-gnutls-dev libgnutls28-dev libnghttp3-dev)
# Everything that meson looks for. A build folder is made afresh when one of these comes or goes.
optional_packages=(libcmocka-dev libwebsockets-dev libenet-dev libode-dev libsdl2-dev libcairo2-dev
    libpopt-dev libcjson-dev libcsv-dev openssl nodejs node-ws luajit chromium "${quic_packages[@]}")

say() {
    printf '%s\n' "$*" >&2
}

# die STATUS MESSAGE
die() {
    say "${*:2}"
    exit "$1"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || say "$output"
    return "$status"
}

# missing_packages PACKAGE...: prints those that no installed package is or provides.
missing_packages() {
    local installed='' package
    if command -v dpkg-query >/dev/null; then
        installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' |
            grep '^installed ' | tr ',\n' '  ')
    fi
    for package in "$@"; do
        [[ $installed == *" $package "* ]] || echo "$package"
    done
}

# need_packages PACKAGE...: installs those that are missing, and the compiler and meson.
need_packages() {
    [[ -z ${PRED_NO_INSTALL:-} ]] || return 0
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    mapfile -t missing < <(missing_packages "${base_packages[@]}" "$@" | sort -u)
    ((${#missing[@]})) || return 0

    command -v apt-get >/dev/null || die 1 "This needs the Debian packages: ${missing[*]}." \
        "Install their equivalents, then run it again with PRED_NO_INSTALL=1."
    say "Installing the missing packages: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die 1 "There is no sudo: install them as root."
        apt=(sudo "${apt[@]}")
    fi
    local install=("${apt[@]}" install -y --no-install-recommends "${missing[@]}")
    if ! "${install[@]}" >/dev/null 2>&1; then
        # The package lists are absent or old. One broken source need not stop the install.
        quietly "${apt[@]}" update || true
        quietly "${install[@]}" || die 1 "They could not be installed."
    fi
}

# locked NAME COMMAND...: two runs at once, such as a room and its bots, take turns in a folder.
locked() {
    mkdir -p "$root/build"
    {
        flock 9
        "${@:2}" 9>&-
    } 9>"$root/build/.$1.lock"
}

configure_unlocked() {
    local folder=$root/build/$1 wanted
    wanted="$root ${CC:-} ${*:2} without $(missing_packages "${optional_packages[@]}")"
    [[ ! -f $folder/configured || $(<"$folder/configured") != "$wanted" ]] || return 0

    # Afresh, because meson remembers the compiler and some failed searches.
    say "Configuring build/$1"
    rm -rf "$folder"
    quietly meson setup "$folder" "$root" "${@:2}" || die 1 "build/$1 could not be configured."
    printf '%s' "$wanted" >"$folder/configured"
}

# configure NAME [MESON OPTION...]: sets up build/NAME, unless it is already set up like this.
configure() {
    locked "$1" configure_unlocked "$@"
}

build_unlocked() {
    local ninja=(ninja -C "$root/build/$1" "${@:2}")
    [[ $("${ninja[@]}" -n 2>&1) != *"no work to do"* ]] || return 0
    say "Building build/$1"
    quietly "${ninja[@]}" --quiet || die 1 "build/$1 could not be built."
}

# build NAME [TARGET...]: brings build/NAME up to date. A target is a path such as tests/soak/soak.
build() {
    locked "$1" build_unlocked "$@"
}

install_node_modules() {
    local wanted=$root/tests/tools/node folder=$root/build/node
    ! cmp -s "$wanted/package-lock.json" "$folder/installed" || return 0
    say "Installing the npm packages of tests/tools/node into build/node"
    mkdir -p "$folder"
    cp "$wanted"/package*.json "$folder"
    quietly npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund ||
        die 1 "They could not be installed."
    cp "$wanted/package-lock.json" "$folder/installed"
}

# Lets `require` find the pinned npm packages, and Debian's.
need_node_modules() {
    need_packages nodejs npm
    locked node install_node_modules
    export NODE_PATH=$root/build/node/node_modules:/usr/share/nodejs
}

# Sets CHROMIUM, for Playwright.
need_chromium() {
    CHROMIUM=$(command -v chromium) || { need_packages chromium && CHROMIUM=$(command -v chromium); }
    export CHROMIUM
    need_node_modules
}

# configure_wasm NAME [MESON OPTION...]: like configure, for WebAssembly.
configure_wasm() {
    need_packages emscripten
    configure "$@" --cross-file "$root/tests/cross/wasm.ini"
}
