"""The canvas's cards and wires: their shapes, and how they are painted."""
