"""Traces the calls that nodes make, records their replies, and gives them back in a replay."""
