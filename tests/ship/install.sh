#!/usr/bin/env bash
# Installs shoal outside the checkout as its users do, and builds programs against each install.
# Usage: install.sh TARBALL
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
tarball=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CFLAGS=-O1 # quick to compile; the bits are the same

complain() {
    echo "$*" >&2
    exit 1
}

# without PROGRAM...: a PATH on which these only fail.
without() {
    local folder program
    folder=$(mktemp -d "$scratch/without-XXXX")
    for program in "$@"; do
        printf '#!/bin/sh\necho "%s was needed" >&2; exit 127\n' "$program" >"$folder/$program"
        chmod +x "$folder/$program"
    done
    echo "$folder:$PATH"
}

# install_from FOLDER PREFIX [OPTION...]. The source goes, so that nothing can lean on it.
install_from() {
    (cd "$1" && ./configure --quiet --prefix="$scratch/$2" "${@:3}" && make install) >"$2.log" 2>&1 ||
        complain "$(cat "$2.log")"
    rm -rf "$1"
}

unpack() {
    mkdir "$1"
    tar -x -f "$tarball" -C "$1" --strip-components 1
}

try_program() {
    "$1/bin/shoal" render lagoon --size 160x90 --out "$1.png" >/dev/null
    grep -q PNG "$1.png" || complain "$1: the demo made no picture"
    [[ -s $1/share/man/man1/shoal.1 ]] || complain "$1: there is no man page"
    wanted=$("$1/bin/shoal" run "$source/tests/ship/pond.json" --steps 200 | grep '^hash')
}

# try_consumer PROGRAM shared|static
try_consumer() {
    local linked=static
    [[ $(readelf -d "$1") != *libshoal.so.* ]] || linked=shared
    [[ $linked == "$2" ]] || complain "$1 has the $linked library"
    [[ $("./$1") == "$wanted" ]] || complain "$1 does not give $wanted"
}

try_pkg_config() {
    local shared static compiler pond=$source/tests/ship/pond.c
    export PKG_CONFIG_PATH=$scratch/$1/lib/pkgconfig
    read -r -a shared < <(pkg-config --cflags --libs shoal)
    read -r -a static < <(pkg-config --cflags --libs --static shoal)
    for compiler in cc c++; do
        $compiler -Wall -Wextra -Werror "$pond" "${shared[@]}" -o "$1-$compiler-shared"
        LD_LIBRARY_PATH=$scratch/$1/lib try_consumer "$1-$compiler-shared" shared
        $compiler -static "$pond" "${static[@]}" -o "$1-$compiler-static" 2>link.log ||
            complain "$(cat link.log)"
        try_consumer "$1-$compiler-static" static
    done
}

# The CMake package must work from wherever the install is moved to.
try_cmake() {
    local language
    mv "$1" "$1-moved"
    cmake -S "$source/tests/ship" -B "$1-cmake" -DCMAKE_PREFIX_PATH="$scratch/$1-moved" >/dev/null
    cmake --build "$1-cmake" >/dev/null
    for language in c cpp; do
        try_consumer "$1-cmake/$language-shoal" shared
        try_consumer "$1-cmake/$language-static" static
    done
}

try_library() {
    try_pkg_config "$1"
    try_cmake "$1"
    echo "$1: C and C++, shared and static, through pkg-config and CMake"
}

autotools=(autoreconf autoconf autoheader libtoolize {aclocal,automake}{,-1.16,-1.17,-1.18})

unpack source
PATH=$(without "${autotools[@]}") install_from source tarball
try_program tarball
try_library tarball

# A repository of the working tree, so that changes are tried before they are committed.
git init --quiet --bare origin.git
git=(git --git-dir="$scratch/origin.git" -C "$source" --work-tree="$source")
"${git[@]}" add --all
"${git[@]}" -c user.name=test -c user.email=test@example.org commit --quiet --message shoal
git clone --quiet "file://$scratch/origin.git" source
(cd source && autoreconf --install 2>../autoreconf.log) || complain "$(cat autoreconf.log)"
install_from source clone
try_program clone
try_library clone

unpack source
PATH=$(without "${autotools[@]}" pkg-config pkgconf) \
    install_from source minimal --disable-tools --disable-openmp
[[ ! -e minimal/bin ]] || complain "--disable-tools installed a program"
needed=$(readelf -d minimal/lib/libshoal.so | grep NEEDED)
! grep -v -E '\[(libc|libm|ld-linux.*)\.so' <<<"$needed" ||
    complain "--disable-openmp needs more than libc and libm"
try_library minimal
