⍝ What each customer has paid and still owes, from a JSON array of orders.
⍝     apl json-report.apl < json-report.in

ORDERS←1 ⎕JSON 0
TOTAL←{+/⍵.(units×price)}¨ORDERS.lines
PAID←ORDERS.paid∊⊂⊂'true'

NAMES←∪ORDERS.customer.name
IS←(⍳≢NAMES)∘.=NAMES⍳ORDERS.customer.name
TABLE←(NAMES,(+/IS),(IS+.×TOTAL×PAID),⍪IS+.×TOTAL×~PAID)[⍒IS+.×TOTAL;]

'Customer  Orders     Paid     Owed'
⊃{'%-9s %6d %8.2f %8.2f' ⎕FIO.sprintf ⍵}¨⊂[2]TABLE

SUMMARY.owed←+/TOTAL×~PAID
SUMMARY.unpaid←(~PAID)/ORDERS.id
''
2 ⎕JSON SUMMARY
