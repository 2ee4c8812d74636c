#!/usr/bin/env bash
# A target that misbehaves, or is missing. tests/targets/ has the real engines.
source "$(dirname "$0")/lib.sh"

cat >driver.profile <<END
kleene-profile 1
command: python3 $ROOT/tests/cli/driver.py
version-query: SELECT sqlite_version()
timeout: 30
error internal: INTERNAL
unsupported type.real: Literals would need the adapter's exact_real
include: sqlite
END

# case_file WORDS: a query that says the words, between two that must still pass.
case_file() {
    local query="query I\nSELECT a FROM t\n----\n7\n\n"
    printf 'statement ok\nCREATE TABLE t(a INTEGER)\n\nstatement ok\nINSERT INTO t VALUES (7)\n\n'
    printf "%bquery T\nSELECT '%s' FROM t\n----\n%s\n\n%b" "$query" "$1" "$1" "$query"
}

is_running() {
    local state
    state=$(ps -o stat= -p "$1") && [[ $state != Z* ]]
}

nothing_is_left() {
    local ids id
    read -ra ids -d '' <pids || true
    ((${#ids[@]} > 0)) || fail "the driver never started"
    for id in "${ids[@]}"; do
        for _ in {1..100}; do
            is_running "$id" || continue 2
            sleep 0.1
        done
        fail "process $id is still running"
    done
    rm pids
}

case_file 'please chatter' >case.slt
expect 0 kleene run case.slt --target driver.profile --json
json_holds '.passed == 3 and .failed == 0'
nothing_is_left

# Each is reported, and the next query finds a new process that has the table.
for pair in 'die:last words' 'babble:Welcome to the database' 'stutter:garbage' 'poison:poisoned'; do
    case_file "please ${pair%:*}" >case.slt
    expect 1 kleene run case.slt --target driver.profile --json
    json_holds '.passed == 2 and .failed == 1'
    stdout_has "${pair#*:}"
    nothing_is_left
done

case_file 'please hang' >case.slt
sed 's/^timeout: .*/timeout: 3/' driver.profile >hasty.profile
expect 1 kleene run case.slt --target hasty.profile --json
json_holds '.passed == 2 and .failed == 1'
nothing_is_left

# Not even when Kleene is killed outright.
rm hanging
kleene run case.slt --target driver.profile >/dev/null 2>&1 &
until [[ -e hanging ]]; do
    kill -0 $! || fail "kleene ended before the driver hung"
    sleep 0.05
done
kill -KILL $!
wait $! 2>/dev/null || true
nothing_is_left

# The base protocol is enough to fuzz.
expect 0 kleene fuzz --target driver.profile --seed 1 --cases 200 --jobs 1 --json
json_holds '.queries > 150 and .findings == []'
nothing_is_left

# A missing engine.
python3 -m venv --without-pip bare
for engine in duckdb datafusion polars postgres spark comet; do
    KLEENE_PYTHON=$PWD/bare/bin/python expect 3 kleene query --target "$engine" 'SELECT 1'
    stderr_has 'To get it:'
    stderr_has 'install.sh'
done
expect 2 kleene query --target duckbd 'SELECT 1'
stderr_has "kleene list targets"

# What a profile's author sees of one query.
cat >odd.profile <<'END'
kleene-profile 1
error refused: (no such function)
spell add: ($1 - $2)
spell abs: magnitude($1)
include: sqlite
END
expect 0 kleene query --target odd.profile --explain --json "SELECT 7 * 2 AS x, 'a' || 'b'"
json_holds ".columns == [\"x\", \"'a' || 'b'\"]"
stderr_has "SELECT (7 * 2) AS o1"
expect 2 kleene query --target odd.profile 'SELECT abs(1)'
stderr_has 'no such function: magnitude'
expect 2 kleene query --target odd.profile 'SELECT CAST(1 AS DECIMAL(3,1))'
stderr_has "profile rules it out"
expect 2 kleene query --target odd.profile 'SELECT nowhere'
stderr_has nowhere

# A wrong answer needs no table.
expect 1 kleene query --target odd.profile --check --json 'SELECT 7 + 2'
file=$(json .check.file)
expect 1 kleene replay "$file" --target odd.profile
expect 0 kleene replay "$file"

expect 0 kleene probe --target odd.profile
stdout_has 'incompatible add.integer: i + j: with i = 7, j = 2 it gives (5), not (9)'

printf 'kleene-profile 1\nguards: none\ninclude: sqlite\n' >typo.profile
expect 2 kleene query --target typo.profile 'SELECT 1'
stderr_has 'choose from and, or, coalesce'

printf 'kleene-mutes 1\nmute lost\nfeatures in\nexample gone.slt\nlink none\nversions all\n' >lost.mutes
expect 2 kleene fuzz --cases 1 --mutes lost.mutes
stderr_has "lost.mutes:2: the example of mute 'lost'"

expect 0 kleene bench threads/nested-case --quick --scale 0.001 --target sqlite
stderr_has "sqlite ignores the setting 'threads'"

# Trying a switch does not undo the set-up, which has made LIKE case-sensitive.
cat >kept.profile <<'END'
kleene-profile 1
switch like: PRAGMA case_sensitive_like = ${OFF|ON}
include: sqlite
END
expect 0 kleene query --target kept.profile --check "SELECT 'a' LIKE 'A'"

# One's own set-up overrides that of an included profile.
printf 'kleene-profile 1\nsetup: PRAGMA case_sensitive_like = OFF\ninclude: sqlite\n' >own.profile
expect 1 kleene query --target own.profile --check "SELECT 'a' LIKE 'A'"
