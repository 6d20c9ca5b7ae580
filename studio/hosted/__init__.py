"""What `sgstudio exec` adds to a user's own program. It loads there under an alias."""
