#!/usr/bin/env bash
source "$(dirname "$0")/lib.sh"

# The JVM is started often and never runs long.
export JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'

runs_cases comet
runs_cases comet --set compression=snappy --set group-rows=2
has_its_bugs comet "$ENGINES/kleene/comet/bin/python"
fuzzes_cleanly comet 320
