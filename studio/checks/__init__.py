"""Problems found before a run. To add a check, write a function and list it in `_GRAPH_RULES`."""

from __future__ import annotations

from collections.abc import Mapping

from studio.checks import flow, functions, names, state, surroundings, unread, unset, wiring
from studio.checks.subject import Callee, CalleeKey, Subject, Surroundings, is_hand_written
from studio.compiler.blockers import blockers, used_graphs
from studio.model.kinds import Fix, Kinds, Problem
from studio.model.kinds.part import Parts
from studio.model.project import Project

__all__ = ["Fix", "Problem", "Surroundings", "check_project"]

_GRAPH_RULES = (
    flow.no_entry,
    flow.unreachable,
    flow.endless_cycles,
    flow.unlimited_loops,
    flow.stuck_joins,
    flow.repeated_runs,
    flow.parallel_writes,
    state.messages_without_reducer,
    state.unused_defaults,
    state.doubled_by_subgraph,
    state.doubled_by_expression,
    unset.unset_keys,
    unread.unread_results,
    unread.unread_decisions,
    unread.unread_items,
    functions.unknown_keys,
    functions.bad_returns,
    functions.mutations,
    functions.doubled_items,
    functions.swallowed_interrupts,
    names.state_access,
    names.signatures,
    names.helpers_last,
    names.undefined_names,
    names.misspelt_settings,
    wiring.unmapped_returns,
    wiring.undrawn_jumps,
    wiring.competing_edges,
    wiring.tools_not_run,
    wiring.lost_items,
    wiring.shared_limits,
    surroundings.missing_keys,
    surroundings.missing_packages,
    surroundings.missing_files,
)


def check_project(
    project: Project,
    kinds: Kinds,
    surroundings: Surroundings | None = None,
    callees: Mapping[CalleeKey, Callee] | None = None,
) -> list[Problem]:
    """The project's problems, errors first. It runs none of the project's code.

    Without `surroundings`, nothing is said of keys, packages and files. The functions of a
    hand-written program are checked as far as `callees` has them.
    """
    written, parts = is_hand_written(project), Parts(project, kinds)
    problems = [Problem("broken-kinds", "warning", failure) for failure in kinds.failures]
    problems += () if written else blockers(parts)
    for graph in project.graphs.values() if written else used_graphs(project):
        subject = Subject(project, kinds, graph, written, surroundings, parts, callees or {})
        problems += (problem for rule in _GRAPH_RULES for problem in rule(subject))
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error")
