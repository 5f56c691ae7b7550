#!/bin/sh
# Fuzzes the file readers: tests/io/fuzz.sh WORK_DIR [SECONDS]. Needs clang.
# Small sample files in WORK_DIR/corpus give it a start. PNG, TIFF and EXR are left out unless
# CFLAGS adds them, as in CFLAGS='-DHAVE_LIBPNG -lpng'. tinyexr leaks on damaged tiles, so with it
# set ASAN_OPTIONS=detect_leaks=0.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1/corpus"
cd "$1"
printf '1,2.5,-3e1\r\n4,nan,"6"\r\n' >corpus/matrix
printf 'ncols 2\nnrows 2\nxllcorner 1\nyllcorner 2\ncellsize 1\nNODATA_value 9\n-1 2\n3 9\n' >corpus/esri
printf "\223NUMPY\1\0\71\0{'descr': '>i2', 'fortran_order': True, 'shape': (2, 1)}\n\377abc" >corpus/npy
printf 'DDS |\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0%0140d' 0 >corpus/dds
printf '{"width": 4, "type": "u8", "voids": -1, "terrain-height": 5, "flip": true}' >corpus/options

# shellcheck disable=SC2046,SC2086 # the flags are lists of words
clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_DEFAULT_SOURCE \
    -I"$source/include" -I"$source/lib" -I"$source/tools" -o fuzz "$source/tests/io/fuzz.c" \
    "$source"/tools/io/*.c "$source/tools/util/util.c" \
    "$source/lib/core/error.c" "$source/lib/core/hash.c" "$source/lib/core/view.c" \
    $(pkg-config --cflags --libs jansson stb) -lm ${CFLAGS-}
exec ./fuzz -max_total_time="${2-60}" -max_len=4096 -timeout=5 -malloc_limit_mb=64 corpus
