#!/usr/bin/env bash
# What a program that links shoal sees: its exported names, its soname and its headers.
set -euo pipefail
include=$SHOAL_SOURCE/include
read -r -a cc <<<"$CC"

for header in "$include"/shoal.h "$include"/shoal/*.h; do
    # Twice, to try its guard.
    for language in '-x c -std=c99' '-x c++ -std=c++11'; do
        # shellcheck disable=SC2086 # each is two options
        echo 'typedef int nonempty;' | "${cc[@]}" $language -pedantic -Wall -Wextra -Wconversion \
            -Werror -fsyntax-only -I"$include" -include "$header" -include "$header" -
    done
done

if [[ ! -f .libs/libshoal.so ]]; then
    echo 'skipped: the exported names, since there is no libshoal.so'
    exit 0
fi
declared=$(cat "$include"/shoal/*.h | tr '\n' ' ' |
    grep -o -E 'SHOAL_API [a-z][a-z0-9_ *]*\(' | grep -o -E 'shoal_[a-z0-9_]+\($' | tr -d '(' | sort)
exported=$(nm -D --defined-only .libs/libshoal.so | awk '{ print $3 }' | sort)
diff <(echo "$declared") <(echo "$exported")
[[ $(readelf -d .libs/libshoal.so) =~ soname:\ \[libshoal\.so\.[0-9]+\] ]]

# A static link sees the hidden names too, and they must not clash with the user's.
if [[ -f .libs/libshoal.a ]]; then
    nm -g --defined-only .libs/libshoal.a |
        awk 'NF == 3 && $3 !~ /^(shoal_|_)/ { print "not ours: " $3; bad = 1 } END { exit bad }'
fi
