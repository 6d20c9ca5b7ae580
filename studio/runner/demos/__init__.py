"""Ends an import at the demo call or the `input()` loop that most tutorials have at their foot.

`guard` watches the import. `targets` says whether a graph that begins to run is the one being
loaded, `changes` what the lines that are left would do, `uses` whether the graph would notice, and
`unwinding` gets out of the module.
"""
