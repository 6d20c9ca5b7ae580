"""The former home of these names, until their users import them from `studio.model.analysis`."""

from studio.model.analysis.functions import FunctionFacts, expression_reads, function_facts
from studio.model.analysis.trees import CACHE_SIZE as REMEMBERED

__all__ = ["REMEMBERED", "FunctionFacts", "expression_reads", "function_facts"]
