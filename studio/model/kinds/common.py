"""Fields that do not depend on a kind."""

from studio.model.fields import Control, Field

ON_ERROR = "on_error"
"""The setting that makes a goto edge a node's error route."""

NODE_OPTIONS = (
    Field(
        "retries",
        "Retries",
        Control.INTEGER,
        0,
        help="How many more times to try when the node fails, waiting longer each time.",
        minimum=0,
        advanced=True,
    ),
    Field(
        "timeout",
        "Timeout (s)",
        Control.NUMBER,
        0,
        help="Fail an attempt that takes longer. 0 sets no limit.",
        minimum=0,
        advanced=True,
    ),
    Field(
        "cache",
        "Cache (s)",
        Control.INTEGER,
        0,
        help="For this long, reuse the result when the node gets the same input. 0 turns it off.",
        minimum=0,
        advanced=True,
    ),
    Field(
        "defer",
        "Wait for all other branches",
        Control.FLAG,
        False,
        help="Run once, when nothing else is left to run.",
        advanced=True,
    ),
)

ERROR_ROUTE_FIELDS = (
    Field(
        "error_key",
        "Save the error in",
        Control.STATE_KEY,
        "",
        access="write",
        key_type="str",
        gives=("str", "list"),
    ),
)

KEY_FIELDS = (
    Field(
        "input",
        "Input",
        Control.FLAG,
        False,
        help="If any key is marked, a run takes only the marked keys.",
    ),
    Field(
        "output",
        "Output",
        Control.FLAG,
        False,
        help="If any key is marked, a run returns only the marked keys.",
    ),
    Field(
        "context",
        "Context",
        Control.FLAG,
        False,
        help="Given with each run and never changed or saved, such as a user's id.",
    ),
    Field(
        "default",
        "Default",
        Control.EXPRESSION,
        "",
        help="A Python expression. Used by context keys and by a pydantic state.",
    ),
)

GRAPH_FIELDS = (
    Field(
        "state_class",
        "State class",
        Control.CHOICE,
        "typeddict",
        help='Code reads a TypedDict as state["key"] and a pydantic model as state.key.',
        choices=(("typeddict", "TypedDict"), ("pydantic", "Pydantic model")),
    ),
)
"""The fields of a graph, whose values are kept in `Graph.options`."""
