"""Icons, themes and translations."""
