"""What an agent has done, worked out from a thread for the views that show it."""
