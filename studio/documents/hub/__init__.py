"""Pulls prompts from LangSmith's hub and pushes them to it, as plain text."""
