"""The tabs around the canvas."""
