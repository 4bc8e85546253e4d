# Reads a transcript, or the blocks tagged apl of a Markdown page. With part=input it writes the
# script to run, and with part=expected what that should print. A marker with its line
# number follows each case, so that a difference shows where it is.
#
# Six spaces and then a non-space start a case. A definition runs on to its closing ∇, and other
# input goes on after the prompt · and five spaces. Blank lines and those that start with ⍝ are
# commentary. The rest is output, with any leading ¦ removed.

function end_case() {
    marker = "@@line " case_line
    if (case_line && part == "input")
        print "⎕←'" marker "'"
    else if (case_line)
        print marker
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
    opens = /^ *∇/
    closes_too = /^ *∇.*(∇|⍫) *$/
    in_definition = opens && !closes_too
    next
}

/^·     / {
    sub(/^·     /, "")
    if (part == "input")
        print
    next
}

/^ *$/ || /^⍝/ { next }
part == "expected" { sub(/^¦/, ""); print }
END { end_case() }
