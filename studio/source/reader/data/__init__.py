"""Values that come from outside the code that is followed: data files, and unread modules."""
