"""The names in Word's markup that several modules need."""

WORD_2010 = "http://schemas.microsoft.com/office/word/2010/wordml"
PARAGRAPH_ID = f"{{{WORD_2010}}}paraId"
