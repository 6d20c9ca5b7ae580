"""What can be read from a node's or a router's function without running it.

`trees` answers questions about any Python, and `idioms` knows how LangGraph code spells the state,
its keys and the next node. `functions` builds a function's facts from both, for the checks and the
compiler. The reader and the patcher of hand-written programs use the same idioms, and add only
what needs values from other functions and modules.
"""
