# Reads a transcript, or the blocks tagged apl of a Markdown page. With part=input it writes the
# script to run, and with part=expected what that should print. A marker follows each case.
#
# Six spaces and then a non-space start a case. A definition runs on to its closing ∇. Blank lines
# and those that start with ⍝ are commentary. The rest is output, with any leading ¦ removed.

function end_case() {
    if (case_line)
        print part == "input" ? "⎕←'@@line " case_line "'" : "@@line " case_line
    case_line = 0
}

FILENAME ~ /\.md$/ && /^```/ { in_block = $0 == "```apl"; next }
FILENAME ~ /\.md$/ && !in_block { next }

in_definition {
    if (part == "input")
        print
    in_definition = $0 !~ /(∇|⍫) *$/
    next
}

/^      [^ ]/ {
    end_case()
    case_line = FNR
    if (part == "input")
        print
    in_definition = /^ *∇/ && !/^ *∇.*(∇|⍫) *$/
    next
}

/^ *$/ || /^⍝/ { next }
part == "expected" { sub(/^¦/, ""); print }
END { end_case() }
