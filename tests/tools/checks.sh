# shellcheck shell=bash
# Runs a series of checks to its end, so that one pass shows all that is wrong. Source common.sh
# first.

passed=0
failed=()

# check NAME COMMAND...: the command stops at its first error.
check() {
    local status
    say "- $1"
    # Inside an `if` or before `||`, bash would ignore errors all through the command.
    set +e
    (
        set -e
        "${@:2}"
    )
    status=$?
    set -e
    if ((status == 0)); then ((++passed)); else failed+=("$1"); fi
}

# finish WHAT: reports, and exits if anything failed.
finish() {
    ((${#failed[@]} == 0)) || printf 'FAILED: %s\n' "${failed[@]}"
    echo "$1: $passed passed, ${#failed[@]} failed"
    ((${#failed[@]} == 0)) || exit 1
}

# expect_none MESSAGE: fails with the message if there is any standard input.
expect_none() {
    local found
    found=$(cat)
    [[ -z $found ]] || die 1 "$1"$'\n'"$found"
}
