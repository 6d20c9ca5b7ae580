"""The graph being edited: its records, undoable edits and the project file."""
