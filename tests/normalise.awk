# Drops blanks at the ends of lines, and cuts each error report down to the error's name.

{ sub(/ +$/, "") }

/^ *\^( *\^)?$/ && count >= 2 {
    sub(/\+$/, "", lines[--count])
    next
}

/^[^a-z]*(ERROR|WS FULL)\+$/ { sub(/\+$/, "") }
{ lines[++count] = $0 }

END {
    for (i = 1; i <= count; i++)
        print lines[i]
}
