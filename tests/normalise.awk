# Drops blanks at the ends of lines, and cuts each error report down to the error's name.

{ sub(/ +$/, "") }

# A report is three lines: the name, the statement and the carets. It is known only by the last, so
# the statement is taken back. The name loses the + with which GNU APL points to )MORE.
/^ *\^( *\^)?$/ && count >= 2 {
    count--
    sub(/\+$/, "", lines[count])
    next
}

# A report of one line loses its + too.
/^[^a-z]*(ERROR|WS FULL)\+$/ { sub(/\+$/, "") }
{ lines[++count] = $0 }

END {
    for (i = 1; i <= count; i++)
        print lines[i]
}
