#!/usr/bin/env bash
# Runs the examples in README.md and docs/*.md, each page in an empty folder, in the page's order:
#
#   ```sh or ```console    each line that starts with `shoal` is run, and must succeed
#   ```sh status=1         the same, but each must exit with that status
#   ```sh untested         is left out
#   ```c                   is compiled and run, if it has a main
#   ```json title="NAME"   is saved as NAME, whatever its language
#
# Where a command reads a file that its page has not made, the reader would have one of their own,
# so it gets a stand-in: see stand_in.
set -euo pipefail
build=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
read -r -a cc <<<"$CC $CFLAGS"
ran=0
failed=0

# Pictures are drawn small, to be quick.
shoal() {
    if [[ $1 == render ]]; then
        "$SHOAL" "$@" --size 64x36
    else
        "$SHOAL" "$@"
    fi
}

make_stand_ins() (
    mkdir "$scratch/own" && cd "$scratch/own"
    awk 'BEGIN { for (y = 0; y < 96; y++) for (x = 0; x < 96; x++)
        printf "%g%s", (x - 70) / 8 + sin(y / 9), x < 95 ? " " : "\n" }' >terrain.txt
    echo '{"model": "ripple", "initial": "terrain.txt"}' >terrain.json
    shoal run terrain.json --steps 0 --out terrain.npy
    echo '{"width": 128, "height": 96, "depth": 0.2,
        "ripples": [{"x": 40, "y": 50, "radius": 9, "height": 0.5}]}' >scene.json
    shoal run scene.json --steps 40 --frames 6 --out frames.npy
)

# A .json is a scene, and a .npy named for frames, a capture or a GPU is that scene's frames. A
# pattern such as frame*.f32 is frames of the scene named before it. Any other file is a terrain: the
# program knows an .npy by its content, whatever its name.
stand_in() {
    local own step
    case $1 in
    *'*'*)
        for step in 1 2 3 4; do
            shoal run "$2" --steps $step --out "${1/'*'/$step}" >/dev/null
        done
        return
        ;;
    *.json) own=scene.json ;;
    *frame*.npy | *capture*.npy | *gpu*.npy) own=frames.npy ;;
    *.txt | *.npy | *.tif | *.exr | *.png | *.asc | *.raw) own=terrain.npy ;;
    *) return 0 ;;
    esac
    [[ -e $1 ]] || { mkdir -p "$(dirname "$1")" && cp "$scratch/own/$own" "$1"; }
}

# expect STATUS WHAT COMMAND...
expect() {
    local status=0
    "${@:3}" >"$scratch/log" 2>&1 </dev/null || status=$?
    ran=$((ran + 1))
    echo "$page: $2"
    if ((status != $1)); then
        failed=$((failed + 1))
        echo "FAILED with status $status:"
        cat "$scratch/log"
    fi
}

run_command() {
    local word words before=
    read -r -a words <<<"${1%% #*}"
    for word in "${words[@]}"; do
        [[ $before =~ ^(--(out|save|gauges|preview|heat-map)|\>)$ ]] || stand_in "$word" "$before"
        before=$word
    done
    expect "$2" "${words[*]}" eval "$1"
}

run_program() {
    "${cc[@]}" -std=c11 -Wall -Wextra -Werror -I"$SHOAL_SOURCE/include" -c example.c &&
        "$build/libtool" --quiet --tag=CC --mode=link "${cc[@]}" -static example.o \
            "$build/libshoal.la" -o example && ./example
}

run_block() {
    local kind=$1 text=$2 line status=0
    if [[ $kind =~ title=\"([^\"]+)\" ]]; then
        printf '%s' "$text" >"${BASH_REMATCH[1]}"
    fi
    if [[ $kind =~ status=([0-9]) ]]; then
        status=${BASH_REMATCH[1]}
    fi
    if [[ ${kind%% *} == c && $text == *'int main('* ]]; then
        printf '%s' "$text" >example.c
        expect 0 'a C program' run_program
    elif [[ ${kind%% *} =~ ^(sh|bash|console)$ && $kind != *untested* ]]; then
        while IFS= read -r line; do
            if [[ ${line#'$ '} =~ ^([a-z./]*/)?shoal\ (.*) ]]; then
                run_command "shoal ${BASH_REMATCH[2]}" "$status"
            fi
        done <<<"${text//$'\\\n'/}"
    fi
}

run_page() {
    local line kind text inside=false
    cd "$(mktemp -d "$scratch/page-XXXX")"
    while IFS= read -r line; do
        if [[ $line != '```'* ]]; then
            text+=$line$'\n'
        elif $inside; then
            run_block "$kind" "$text"
            inside=false
        else
            kind=${line:3} text='' inside=true
        fi
    done <"$1"
}

make_stand_ins >/dev/null
for path in "$SHOAL_SOURCE"/README.md "$SHOAL_SOURCE"/docs/*.md; do
    page=${path##*/}
    run_page "$path"
done
echo "$ran examples, $failed failed"
((ran > 0 && failed == 0))
