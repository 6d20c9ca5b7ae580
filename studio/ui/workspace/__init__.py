"""An open document and the frame around it. Features meet here, not in each other."""
