"""The files that a search reads. The editor imports this, so it needs no library."""

READABLE = (".txt", ".md", ".markdown", ".rst", ".csv", ".tsv", ".pdf")
