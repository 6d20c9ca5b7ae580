"""What can be read from a node's or a router's function without running it.

`trees` answers questions about any Python, and `idioms` knows how LangGraph code spells the state,
its keys and the next node. `variables` and `effects` follow values through a function, and
`functions` gathers its facts for the checks and the compiler. The reader and the patcher of
hand-written programs use the same idioms and `decorators`, and add only what needs values from
other functions and modules.
"""
