# Turns the preprocessed rule into WGSL. The expressions already are WGSL, so this only rewrites
# C's declarations and gives each `if` its braces. What it does not know passes through.

function emit(line) {
    printf "%s%s\n", substr("                ", 1, 4 * level), line
}

# "f32 x, i32 y" and "f32 x, y" become "x: f32, y: ...".
function typed(list,    count, items, words, type, i, result) {
    count = split(list, items, ",")
    for (i = 1; i <= count; i++) {
        if (split(items[i], words, " ") == 2) {
            type = words[1]
            words[1] = words[2]
        }
        result = result (i > 1 ? ", " : "") words[1] ": " type
    }
    return result
}

# The place of the bracket that closes the first one.
function closing(text,    i, open, letter) {
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        if (letter == "(")
            open++
        else if (letter == ")" && --open == 0)
            break
    }
    return i
}

function open_block(text,    parts) {
    if (text ~ "^fn " TYPE " ") {
        split(text, parts, "[()]")
        split(parts[1], head, " ")
        text = "fn " head[3] "(" typed(parts[2]) ") -> " head[2]
    }
    in_struct = text ~ /^struct /
    if (level == 0)
        print ""
    emit(text " {")
    level++
}

function statement(text,    end) {
    if (in_struct) {
        emit(typed(text) ",")
    } else if (text ~ /^if \(/) {
        end = closing(text)
        emit(substr(text, 1, end) " {" substr(text, end + 1) "; }")
    } else if (text ~ "^" TYPE " [a-z_0-9]+( =|$)") {
        end = index(text " =", " =")
        emit("var " typed(substr(text, 1, end - 1)) substr(text, end) ";")
    } else if (text != "") {
        emit(text ";")
    }
}

BEGIN { TYPE = "(f32|i32|u32|bool|shoal_[a-z_]+)" }

{ source = source " " $0 }

END {
    gsub(/[ \t\r]+/, " ", source)
    while (match(source, /[;{}]/)) {
        piece = substr(source, 1, RSTART - 1)
        mark = substr(source, RSTART, 1)
        source = substr(source, RSTART + 1)
        gsub(/^ | $/, "", piece)
        if (mark == "{") {
            open_block(piece)
        } else if (mark == ";") {
            statement(piece)
        } else {
            level--
            in_struct = 0
            emit("}")
        }
    }
}
