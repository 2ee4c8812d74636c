#!/usr/bin/env bash
# Installs from a clone, from both tarballs and from the .deb, deletes the sources, and uses each
# installation from another folder as a user who is not root.
source "$(dirname "$0")/../cli/lib.sh"
unset MAKEFLAGS MAKELEVEL MFLAGS
here=$PWD
chmod 755 "$SCRATCH" "$here"

as_user() {
    if ((EUID == 0)); then
        setpriv --reuid=65534 --regid=65534 --clear-groups env HOME="$PWD" "$@"
    else
        "$@"
    fi
}

copy_source_tree origin
commit=$(git -C origin rev-parse --short=12 HEAD)
git clone --quiet "file://$here/origin" clone
expect 0 make -C clone install PREFIX="$here/from clone"
expect 0 make -C clone dist
expect 0 make -C clone deb

expect 0 make -C clone install DESTDIR="$here/staged" PREFIX=/opt/k
file_has staged/opt/k/lib/pkgconfig/kleene.pc prefix=/opt/k
expect 0 make -C clone uninstall DESTDIR="$here/staged" PREFIX=/opt/k
expect 0 find staged ! -type d
stdout_is ""

mkdir source from-binary-tarball
tar -xf clone/build/dist/kleene-*[0-9].[0-9].tar.gz --strip-components=1 -C source
expect 0 make -C source install PREFIX="$here/from-source-tarball"
tar -xf clone/build/dist/kleene-*-linux-*.tar.gz --strip-components=1 -C from-binary-tarball
dpkg-deb --extract clone/build/dist/kleene_*.deb from-deb
expect 0 dpkg-deb --field clone/build/dist/kleene_*.deb Depends
stdout_has libsqlite3
rm -rf origin clone source

for prefix in "from clone" from-source-tarball from-binary-tarball from-deb/usr; do
    echo "$prefix"
    kleene=$here/$prefix/bin/kleene
    cd "$(mktemp -d "$here/user.XXXXXX")"
    chmod 777 .
    expect 0 as_user "$kleene" --version
    stdout_has "(commit $commit)"
    expect 0 as_user "$kleene" run --json
    json_holds '.passed > 0 and .failed == 0'
    expect 0 as_user "$kleene" fuzz --seed 1 --cases 500
    expect 0 as_user "$kleene" bench --quick
    expect 0 as_user "$kleene" report
    file_has kleene-out/report.html '</html>'
    expect 0 as_user "$kleene" list targets
    stdout_has duckdb
done

cd "$here"
for prefix in from-source-tarball from-binary-tarball; do
    export PKG_CONFIG_PATH=$here/$prefix/lib/pkgconfig
    example=$prefix/share/doc/kleene/docs/embed.c
    # shellcheck disable=SC2046
    cc "$example" $(pkg-config --cflags --libs kleene) -o shared
    expect 0 env LD_LIBRARY_PATH="$prefix/lib" ./shared
    stdout_is "unit: 87.5%"
    # shellcheck disable=SC2046
    cc "$example" "$prefix/lib/libkleene.a" -Wl,--as-needed \
        $(pkg-config --static --cflags --libs kleene) -o static
    expect 0 ./static
    stdout_is "unit: 87.5%"
done

prefix=from-source-tarball
{
    nm --dynamic --defined-only $prefix/lib/libkleene.so
    nm --extern-only --defined-only $prefix/lib/libkleene.a
} | awk 'NF == 3 { print $3 }' | sort -u >symbols
grep -o 'kleene_[a-z_]*(' $prefix/include/kleene.h | tr -d '(' | sort -u >declared
expect 0 diff declared symbols

expect 0 env MANWIDTH=100 man --warnings --local-file $prefix/share/man/man1/kleene.1
stdout_has "--max-rows N"
stdout_has "EXIT STATUS"
[[ ! -s $STDERR ]] || fail "the man page gives warnings"

# shellcheck source=/dev/null
source $prefix/share/bash-completion/completions/kleene
completions() {
    COMP_WORDS=(kleene "$@")
    COMP_CWORD=$#
    _kleene kleene
    echo "${COMPREPLY[*]}"
}
completes() {
    expect 0 completions "${@:2}"
    stdout_is "$1"
}
completes fuzz fu
completes --max-rows fuzz --max-r
completes "functions features faults" list f
completes fusion= query --set fus
completes "off static lazy" query --set cse =
completes lazy query --set cse = l
completes prune-byte-order fuzz --fault = prune-byte-o
completes polars fuzz --target polar
completes "" run cas
