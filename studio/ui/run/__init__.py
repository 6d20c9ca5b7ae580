"""Running in the window: its commands, and the questions that they ask."""
