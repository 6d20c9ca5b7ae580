"""The kinds that come with the product. Each module defines one, and is found by its place here.

The files in `helpers/` are never imported: kinds copy them into the code that they write.
"""

ORDER = (
    "Chat",
    "Agent",
    "Structured",
    "Chain",
    "Summarise",
    "Tools",
    "Retrieve",
    "Memory",
    "HttpRequest",
    "Approval",
    "Ask",
    "Python",
    "SetState",
    "Loop",
    "Subgraph",
    "Handoff",
    "Rules",
    "ToolCalls",
    "Classify",
    "MapOverList",
    "Approved",
    "PythonRouter",
    "Scripted",
    "OpenAiCompatible",
    "OtherProvider",
    "PythonTool",
)
"""The order in which the palette and menus list them. Others follow."""
