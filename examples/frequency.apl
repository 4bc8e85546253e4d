#!/usr/bin/env apl
⍝ A Unix filter that counts equal lines, the commonest first, like sort | uniq -c | sort -rn.
⍝     cut -d' ' -f1 access.log | apl frequency.apl | head

∇FREQUENCY LINES;KINDS;COUNTS;ORDER;WRITTEN
  →(0=≢LINES)/0
  KINDS←∪LINES
  COUNTS←{≢⍵}⌸LINES
  ORDER←⍒COUNTS
  WRITTEN←(COUNTS[ORDER] {'%7d %s' ⎕FIO.sprintf ⍺ ⍵}¨KINDS[ORDER]) ⎕FIO.write_text 1
∇

⍝ Handle 0 is standard input and 1 is standard output.
LINES←⎕FIO.read_text 0
FREQUENCY LINES
