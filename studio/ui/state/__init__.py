"""The State and Memory tabs."""
