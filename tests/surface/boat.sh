#!/bin/sh
# The example is short, and its boat floats, rides the swell, makes way and trails foam.
set -eu

test "$(wc -l <"$SHOAL_SOURCE/tools/examples/boat.c")" -lt 80
log=$("$(dirname "$SHOAL")/tools/examples/boat")
echo "$log"
echo "$log" | awk -F, '
    NR > 4 {
        rows++
        if ($4 - $3 < 0.15 || $4 - $3 > 0.45 || $2 <= x || $5 < 0.2) bad++
        if (rows == 1 || $3 < low) low = $3
        if (rows == 1 || $3 > high) high = $3
        x = $2
    }
    END { exit !(rows == 18 && !bad && high - low > 0.2 && x > 60) }'
