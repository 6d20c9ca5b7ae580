"""Runs, steps, stores and records any compiled LangGraph, in whichever process imports it.

    with Engine(data_folder, HostProcess(listener)) as engine:
        ended = await drive(engine, LoadedGraph(graph), start)

Importing it changes nothing. LangGraph is patched while an engine is open, and the patches act only
on that engine's runs. It needs only what LangGraph brings, as it also loads in users' environments.
"""
