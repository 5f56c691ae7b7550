#!/bin/sh
# Prints the man page. Its commands and options are the program's own help, so they cannot drift.
# Usage: man.sh PROGRAM VERSION DOCDIR
set -eu
program=$1

cat <<END
.TH SHOAL 1 "" "shoal $2" "User Commands"
.SH NAME
shoal \\- the CPU twin of a GPU water simulation
.SH SYNOPSIS
.B shoal
.I COMMAND
.RI [ ARGUMENT ...]
.br
.B shoal
.BR \\-\\-help " | " \\-\\-version
.SH DESCRIPTION
.B shoal
steps waves over a seabed, bakes coasts, draws them, and judges the frames of a GPU's wave shader.
The same input gives the same bits on every CPU and at every thread count.
.PP
A
.I SCENE
is a JSON file, or one of the built-in scenes: pool, beach, lagoon and harbour.
An output file appears whole or not at all, even after Ctrl-C.
.SH COMMANDS
END

commands=$("$program" --help | awk '/^  [a-z]/ { print $1 }')
test -n "$commands"
for command in $commands; do
    "$program" "$command" --help | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' | awk '
        /^Usage: / { sub(/^Usage: /, ""); print ".SS \"" $0 "\""; next }
        /^Example:/ { print ".PP\nExample:"; getline; print ".IP\n.EX\n" substr($0, 3) "\n.EE"; next }
        /^  \\-\\-/ {
            line = substr($0, 3)
            gap = index(line, "  ")
            help = substr(line, gap)
            sub(/^ +/, "", help)
            print ".TP\n.B " substr(line, 1, gap - 1) "\n\\&" help
            next
        }
        NF { print "\\&" $0 }'
done

cat <<END
.SH EXIT STATUS
0 if all is well, 1 for a mismatch, and 2 for bad input or usage.
.SH ENVIRONMENT
.TP
.B OMP_NUM_THREADS
The default for
.BR \\-\\-threads .
.SH SEE ALSO
The manual, in
.IR $3 .
END
