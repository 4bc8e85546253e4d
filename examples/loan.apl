⍝ The repayments of a loan, year by year, laid out with format by example.

AMOUNT←250000
MONTHS←120
RATE←0.045÷12

⍝ The debt at any time is the present value of the payments still to come.
WORTH←{(1-(1+RATE)*-⍵)÷RATE}
PAYMENT←AMOUNT÷WORTH MONTHS

OWED←PAYMENT×WORTH MONTHS-12×0,⍳MONTHS÷12
REPAID←2-/OWED
INTEREST←(12×PAYMENT)-REPAID

'Monthly payment: $5,555.50'⍕PAYMENT
''
'Year    Interest      Repaid        Owed'
'5555  555,555.50  555,555.50  555,550.00'⍕(⍳≢REPAID),INTEREST,REPAID,⍪1↓OWED
'Sum   555,555.50  555,555.50'⍕+⌿INTEREST,⍪REPAID
