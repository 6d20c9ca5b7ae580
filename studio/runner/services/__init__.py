"""Requests that are not runs. Each handler is imported on first use."""

HANDLERS: dict[type, str] = {}
