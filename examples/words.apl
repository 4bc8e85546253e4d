⍝ The commonest words of a text, as a bar chart.

TEXT←'It was the best of times, it was the worst of times, it was the age of wisdom, '
TEXT←TEXT,'it was the age of foolishness, it was the epoch of belief, it was the epoch of '
TEXT←TEXT,'incredulity, it was the season of Light, it was the season of Darkness.'

WORDS←{(⍵∊⎕C ⎕A)⊆⍵}

⍝ A row for each different item: the item and its count, the commonest first.
TALLY←{
  COUNTS←{⍺,≢⍵}⌸⍵
  COUNTS[⍒COUNTS[;2];]
}

TOP←8↑TALLY WORDS ⎕C TEXT
TOP,TOP[;2]⍴¨'█'
