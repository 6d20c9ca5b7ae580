"""What the kinds of model that a server runs have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping

from nodes_library._http import (
    host_of,
    key_variables,
    row_problems,
    url_problems,
    variable_problems,
)
from nodes_library._writing import helper, settable, variable_for
from nodes_library.models._catalogue import current_models
from nodes_library.models._client import Client
from nodes_library.models._model_problems import model_problems, option_problems
from nodes_library.models._options import prices
from nodes_library.models._structured import structured
from studio.model.kinds import Code, Part, Problem, ResourceKind, Secret, identifier, literal


class ServedModel(ResourceKind):
    section = "models"
    category = "Models"
    color = "accent"

    @abstractmethod
    def client(self, part: Part) -> Client: ...

    def key_variable(self, part: Part) -> str:
        return str(part["key_env"])

    def summary(self, part: Part) -> str:
        return str(part["model"])

    def suggestions(self, part: Part, field: str) -> Iterable[str]:
        return current_models(self.client(part).catalogue)

    def problems(self, part: Part) -> Iterable[Problem]:
        if part["base_url"] or part.by_key["base_url"].required:
            yield from url_problems(part, "base_url")
        yield from variable_problems(part)
        yield from row_problems(part)
        client = self.client(part)
        yield from model_problems(client, self.presets.values())
        yield from option_problems(client)

    def reaches(self, part: Part) -> Iterable[str]:
        client = self.client(part)
        return [host_of(client.address) or client.host or client.provider]

    def secrets(self, part: Part) -> Iterable[Secret]:
        names = [self.key_variable(part), *key_variables(part)]
        moved_by = variable_for(part, "URL") if part["base_url"].strip() else ""
        hosts = self.reaches(part)
        return [Secret(name, host, moved_by=moved_by) for host in hosts for name in names if name]

    def packages(self, part: Part) -> Mapping[str, str]:
        client = self.client(part)
        own = {client.module: client.module.replace("_", "-") + client.releases}
        return own if client.class_name else {"langchain": "langchain", **own}

    def structured(
        self, part: Part, code: Code, model: str, schema: str, is_open: bool = False
    ) -> str:
        return structured(self.client(part), code, model, schema, is_open)

    def server_models(self, part: Part, model: str) -> str:
        return self.client(part).listing.format(model)

    def write(self, part: Part, code: Code) -> str:
        client = self.client(part)
        arguments = {"model": settable(part, code, "MODEL", client.model)}
        if client.address:
            arguments["base_url"] = settable(part, code, "URL", client.address)
        arguments |= client.key(code, self.key_variable(part))
        arguments |= {k: literal(v) for k, v in client.values().items() if v is not None}
        arguments |= client.transport(code)
        if own_prices := prices(part):
            arguments["metadata"] = literal({"token_prices": own_prices})
        maker = _checked(client, code, arguments)
        name = code.name(identifier(f"{part.name} model"))
        lines = "".join(f"    {key}={value},\n" for key, value in arguments.items())
        code.add(f"{name} = {maker}(\n{lines})")
        return name


def _checked(client: Client, code: Code, arguments: dict[str, str]) -> str:
    """The class to call, with what makes a reply that is not whole an error put in `arguments`."""
    options = [] if client.gives_reason else ["gives_reason=False"]
    options += ["may_be_cut=True"] if client.part["max_tokens"] else []
    guard = helper(code, "models.whole_replies", "WholeReplies")
    arguments["callbacks"] = f"[{guard}({', '.join(options)})]"
    return client.maker(code)
