#!/usr/bin/env bash
# The Lua client runs ahead of its room, agrees with it, and corrects once when it is moved.
# Usage: test_lua.sh LUAJIT CLIENT.lua ARGUMENT...
set -euo pipefail

expected='^drawn at 0.0 m, in the room at 0.0 m
drawn at (4.9|5.0) m, in the room at 4.[3-7] m
drawn at 5.0 m, in the room at 5.0 m
corrected by 2.0 m
drawn at 3.0 m, in the room at 3.0 m$'

printed=$("$@")
echo "$printed"
[[ $printed =~ $expected ]]
