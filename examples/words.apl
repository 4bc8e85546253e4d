⍝ The commonest words of a text, as a bar chart.

TEXT←'It was the best of times, it was the worst of times, it was the age of wisdom, '
TEXT←TEXT,'it was the age of foolishness, it was the epoch of belief, it was the epoch of '
TEXT←TEXT,'incredulity, it was the season of Light, it was the season of Darkness.'

LETTERS←⎕UCS 96+⍳26
LOWER←{⎕UCS (⎕UCS ⍵)+32×⍵∊⎕UCS 64+⍳26}
WORDS←{(⍵∊LETTERS)⊂⍵}

⍝ A row for each different item: the item and its count, the commonest first.
∇Z←TALLY ITEMS;KINDS;COUNTS
  KINDS←∪ITEMS
  COUNTS←+/(⍳≢KINDS)∘.=KINDS⍳ITEMS
  Z←(KINDS,[1.5]COUNTS)[⍒COUNTS;]
∇

TOP←8↑[1]TALLY WORDS LOWER TEXT
TOP,TOP[;2]⍴¨'█'
