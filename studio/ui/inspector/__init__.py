"""The Inspector tab: a page for whatever is selected."""
