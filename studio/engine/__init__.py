"""Runs, steps, stores and records any compiled LangGraph, in whichever process imports it."""
