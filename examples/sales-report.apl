⍝ Revenue by region, from a CSV file as a German spreadsheet saves it.
⍝     apl sales-report.apl < sales-report.in

(DATA NAMES)←⎕CSV['header' 'columns' 'fill' 0] 0
(REGION UNITS PRICE)←DATA[NAMES⍳'Region' 'Units' 'Price']

TOTALS←REGION {⍺,+⌿⍵}⌸ UNITS,⍪UNITS×PRICE
REVENUE←TOTALS[;3]
TABLE←(TOTALS,100×REVENUE÷+/REVENUE)[⍒REVENUE;]

'Region    Units    Revenue   Share'
⊃{'%-8s %6d %''10.2f %6.1f%%' ⎕FIO.sprintf ⍵}¨↓TABLE
''
'As CSV:'
WRITTEN←TABLE[;1 2 3] ('region' 'units' 'revenue') ⎕CSV['header'] 1
