⍝ Revenue by region, from a CSV file as a German spreadsheet saves it.
⍝     apl sales-report.apl < sales-report.in

(DATA NAMES)←⎕CSV['header' 'columns' 'fill' 0] 0
(REGION UNITS PRICE)←DATA[NAMES⍳'Region' 'Units' 'Price']

REGIONS←∪REGION
IN←(⍳≢REGIONS)∘.=REGIONS⍳REGION
REVENUE←IN+.×UNITS×PRICE
TABLE←(REGIONS,(IN+.×UNITS),REVENUE,⍪100×REVENUE÷+/REVENUE)[⍒REVENUE;]

'Region    Units    Revenue   Share'
⊃{'%-8s %6d %''10.2f %6.1f%%' ⎕FIO.sprintf ⍵}¨⊂[2]TABLE
''
'As CSV:'
WRITTEN←TABLE[;1 2 3] ('region' 'units' 'revenue') ⎕CSV['header'] 1
