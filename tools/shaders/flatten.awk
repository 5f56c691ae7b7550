# Prints directory/file with each #include "..." replaced by its text. The includes of C's own
# headers are dropped: Godot follows them even inside an #if that is false.
function copy(name,    path, line, parts, status) {
    path = directory "/" name
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include "/) {
            split(line, parts, "\"")
            copy(parts[2])
        } else if (line !~ /^#include </) {
            print line
        }
    }
    if (status < 0) {
        print "flatten.awk: cannot read " path > "/dev/stderr"
        exit 1
    }
    close(path)
}

BEGIN { copy(file) }
