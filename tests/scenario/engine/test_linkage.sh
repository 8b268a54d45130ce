#!/usr/bin/env bash
# The engine example holds no room or wire code, and its server uses nothing of libpredict.
# Usage: test_linkage.sh LIBPREDICT.a ENGINE SERVER.a
set -euo pipefail
export LC_ALL=C

# The functions that those of a file's objects define whose names match a pattern.
functions() {
    nm --print-file-name --defined-only "$1" |
        awk -v objects="$2" '$1 ~ objects && $2 == "T" { print $3 }' | sort -u
}

refuse() {
    [[ -z $2 ]] || { printf '%s:\n%s\n' "$1" "$2" >&2 && exit 1; }
}

unwanted=$(functions "$1" 'src_(room|wire)_')
linked=$(functions "$2" .)
grep -qx pred_room_create <<<"$unwanted"
grep -qx pred_client_connect <<<"$unwanted"
grep -qx pred_client_create <<<"$linked"

refuse "The engine holds room or wire code" "$(comm -12 <(echo "$unwanted") <(echo "$linked"))"
refuse "The server uses libpredict" "$(nm "$3" | grep -E ' (pred|pd)_' || true)"
"$2" | awk 'NR > 1 && $(NF - 1) == 0 && $NF == 3 { good++ } END { exit good != 3 }'
