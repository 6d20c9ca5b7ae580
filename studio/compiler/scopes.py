"""Renaming module-level names by scope analysis. Lines stay where they are."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import libcst as cst
from libcst import metadata
from libcst.helpers import get_full_name_for_node


def rename_globals(source: str, names: Mapping[str, str]) -> str:
    wrapper = metadata.MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
    scopes = {scope for scope in wrapper.resolve(metadata.ScopeProvider).values() if scope}
    nodes: set[cst.CSTNode] = set()
    for scope in scopes:
        if isinstance(scope, metadata.GlobalScope):
            assignments = (a for a in scope.assignments if isinstance(a, metadata.Assignment))
            nodes.update(a.node for a in assignments if a.name.partition(".")[0] in names)
        for access in scope.accesses:
            homes = (metadata.GlobalScope, metadata.BuiltinScope)
            if all(isinstance(referent.scope, homes) for referent in access.referents):
                nodes.add(_leftmost(access.node))
    return wrapper.module.visit(_Renamer(names, nodes)).code


def _leftmost(node: cst.CSTNode) -> cst.CSTNode:
    return _leftmost(node.value) if isinstance(node, cst.Attribute) else node


class _Renamer(cst.CSTTransformer):
    def __init__(self, names: Mapping[str, str], nodes: set[cst.CSTNode]) -> None:
        self.names, self.nodes = names, nodes

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> Any:
        node = updated_node
        if isinstance(node, cst.Global):
            items = [item.with_changes(name=self._name(item.name)) for item in node.names]
            return node.with_changes(names=items)
        if original_node not in self.nodes:
            return node
        if isinstance(node, cst.Name):
            return node.with_changes(value=self._name(node).value)
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            return node.with_changes(name=self._name(node.name))
        if isinstance(node, cst.SimpleString) and node.raw_value in self.names:
            return node.with_changes(value=f"{node.quote}{self.names[node.raw_value]}{node.quote}")
        if isinstance(node, cst.Import | cst.ImportFrom) and isinstance(node.names, tuple | list):
            return node.with_changes(names=[a for old in node.names for a in self._aliases(old)])
        return node

    def _name(self, name: cst.Name) -> cst.Name:
        return name.with_changes(value=self.names.get(name.value, name.value))

    def _aliases(self, alias: cst.ImportAlias) -> list[cst.ImportAlias]:
        dotted = get_full_name_for_node(alias.name) or ""
        bound = alias.evaluated_alias or dotted.partition(".")[0]
        if bound not in self.names:
            return [alias]
        new = cst.AsName(cst.Name(self.names[bound]))
        if alias.asname or "." not in dotted:
            return [alias.with_changes(asname=new)]
        # `import a.b` binds `a`: load the submodule, then bind the package under the new name.
        loaded = cst.ImportAlias(alias.name, cst.AsName(cst.Name(f"_{self.names[bound]}")))
        return [loaded, alias.with_changes(name=cst.Name(bound), asname=new)]
