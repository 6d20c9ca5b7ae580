"""Finds secrets in what is stored or streamed, on both sides of the pipe."""
