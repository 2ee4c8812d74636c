#!/usr/bin/env bash
source "$(dirname "$0")/lib.sh"

# The JVM is started often and never runs long.
export JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'

runs_cases spark
runs_cases spark --set compression=snappy --set group-rows=2
has_its_bugs spark "$ENGINES/kleene/spark/bin/python"
fuzzes_cleanly spark 320
