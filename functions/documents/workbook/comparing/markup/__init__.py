"""SpreadsheetML as the diff knows it: the words for it, and what in it means nothing."""
