"""The interface between the editor and kinds of nodes, routers, models and tools.

A package of kinds imports this module and nothing else of the product.
"""

from studio.core.hints import did_you_mean
from studio.core.secret_rules import is_typed_secret, secrets_in
from studio.core.text import Text, listed, sentences
from studio.model.analysis.functions import FunctionFacts, function_facts
from studio.model.fields import Control, Field, FieldProblem, FieldType, Reference, Usage
from studio.model.kinds.base import NodeKind, ResourceKind, RouterKind
from studio.model.kinds.choices import declared_choices, is_always_set, only_choices
from studio.model.kinds.code import Action, Code
from studio.model.kinds.declarations import Imported, PendingCalls, Rounds, Route, Secret
from studio.model.kinds.key_types import (
    ADDED_FROM,
    MESSAGES,
    adds_up,
    collects,
    holds_messages,
    is_context,
    is_pydantic,
    key_paths,
    merges_messages,
    passed_keys,
)
from studio.model.kinds.key_usage import keys_written_inside, round_trips
from studio.model.kinds.nesting import holds_parts, parts_inside
from studio.model.kinds.part import Kind, Part, base_type
from studio.model.kinds.problems import Fix, Problem
from studio.model.kinds.reach import may_use
from studio.model.kinds.registry import Kinds, load_kinds
from studio.model.kinds.routes import default_label, set_outcome
from studio.model.kinds.schema_edits import key_fields, set_key_type
from studio.model.names import either, unique_name
from studio.model.prompts import Variable, prompt_pieces, render_prompt
from studio.model.python_text import docstring, identifier, literal
from studio.model.records import (
    END,
    OUTCOME,
    START,
    EdgeKind,
    Settings,
    StateKey,
    outcome_label,
    outcome_named,
)
from studio.model.schemas.examples import fitted_fields
from studio.model.schemas.parameters import parameter_fields
from studio.model.schemas.types import (
    JSON_TYPES,
    Renamed,
    Schema,
    SchemaField,
    is_position,
    json_schema,
    parse_schema,
    split_choices,
    type_tree,
)
from studio.model.syntax import parse_expression, parse_module
from studio.protocol.graphs import AgentInfo, AgentPart

__all__ = [
    "ADDED_FROM",
    "END",
    "JSON_TYPES",
    "MESSAGES",
    "OUTCOME",
    "START",
    "Action",
    "AgentInfo",
    "AgentPart",
    "Code",
    "Control",
    "EdgeKind",
    "Field",
    "FieldProblem",
    "FieldType",
    "Fix",
    "FunctionFacts",
    "Imported",
    "Kind",
    "Kinds",
    "NodeKind",
    "Part",
    "PendingCalls",
    "Problem",
    "Reference",
    "Renamed",
    "ResourceKind",
    "Rounds",
    "Route",
    "RouterKind",
    "Schema",
    "SchemaField",
    "Secret",
    "Settings",
    "StateKey",
    "Text",
    "Usage",
    "Variable",
    "adds_up",
    "base_type",
    "collects",
    "declared_choices",
    "default_label",
    "did_you_mean",
    "docstring",
    "either",
    "fitted_fields",
    "function_facts",
    "holds_messages",
    "holds_parts",
    "identifier",
    "is_always_set",
    "is_context",
    "is_position",
    "is_pydantic",
    "is_typed_secret",
    "json_schema",
    "key_fields",
    "key_paths",
    "keys_written_inside",
    "listed",
    "literal",
    "load_kinds",
    "may_use",
    "merges_messages",
    "only_choices",
    "outcome_label",
    "outcome_named",
    "parameter_fields",
    "parse_expression",
    "parse_module",
    "parse_schema",
    "parts_inside",
    "passed_keys",
    "prompt_pieces",
    "render_prompt",
    "round_trips",
    "secrets_in",
    "sentences",
    "set_key_type",
    "set_outcome",
    "split_choices",
    "type_tree",
    "unique_name",
]
