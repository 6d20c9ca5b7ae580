"""What the editor and the runner say to each other, and how it is stored."""
