"""A tool that searches the web through a provider's API."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._http import (
    header_secrets,
    host_of,
    url_problems,
    variable_problems,
    with_variables,
)
from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import helper, imported, secret
from studio.model.kinds import Code, Control, Field, Part, Problem, Secret, identifier

_PROVIDERS = {
    "tavily": ("https://api.tavily.com/search", "TAVILY_API_KEY"),
    "brave": ("https://api.search.brave.com/res/v1/web/search", "BRAVE_API_KEY"),
    "searxng": ("http://localhost:8080/search", ""),
}
_SEARXNG = """try:
        {call}
    except {httpx}.HTTPStatusError as error:
        if error.response.status_code != 403:
            raise
        raise PermissionError(
            "SearXNG answered 403, as it does until it is told to give JSON. "
            "Add json to search.formats in its settings.yml, and restart it."
        ) from None"""


class WebSearch(ToolKind):
    id = "web_search"
    title = "Web search"
    icon = "magnifying-glass"
    description = "Searches through Tavily, Brave or your own SearXNG."
    fields = (
        Field(
            "provider",
            "Provider",
            Control.CHOICE,
            "tavily",
            choices=(("tavily", "Tavily"), ("brave", "Brave"), ("searxng", "SearXNG")),
        ),
        Field("url", "Address", help="Leave empty for the provider's usual one."),
        Field(
            "key_env",
            "Key's variable",
            help="Leave empty for TAVILY_API_KEY or BRAVE_API_KEY.",
            shown_if=("provider", ("tavily", "brave")),
        ),
        Field("results", "Most results", Control.INTEGER, 5, minimum=1),
        DESCRIPTION,
        APPROVAL,
    )

    def summary(self, part: Part) -> str:
        return host_of(_url(part))

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        yield from url_problems(part, "url") if part["url"] else ()
        yield from variable_problems(part)

    def secrets(self, part: Part) -> Iterable[Secret]:
        if usual := _PROVIDERS[part["provider"]][1]:
            yield Secret(part["key_env"] or usual, host_of(_url(part)))
        yield from header_secrets(part)

    def reaches(self, part: Part) -> Iterable[str]:
        return [host_of(_url(part))]

    def write(self, part: Part, code: Code) -> str:
        key = next((secret(code, each.name) for each in self.secrets(part)), "")
        url, limit = with_variables(_url(part), code), part["results"]
        request, found, text = {
            "tavily": (
                f'"POST", {url}, json={{"query": query, "max_results": {limit}}}, '
                f'headers={{"Authorization": "Bearer " + {key}}}',
                'get("results", [])',
                "content",
            ),
            "brave": (
                f'"GET", {url}, query={{"q": query}}, headers={{"X-Subscription-Token": {key}}}',
                'get("web", {}).get("results", [])',
                "description",
            ),
            "searxng": (
                f'"GET", {url}, query={{"q": query, "format": "json"}}',
                'get("results", [])',
                "content",
            ),
        }[part["provider"]]
        if key:
            request += f", clean={code.without_keys()}"
        call = f"text = {helper(code, 'tools.web', 'send_request')}({request}, timeout=30)"
        if part["provider"] == "searxng":
            call = _SEARXNG.format(call=call, httpx=imported(code, "httpx"))
        name = code.name(identifier(part.name, "tool"))
        code.add(
            f"def {name}(query: str) -> str:\n"
            '    """Search the web. Gives the title, address and an extract of each result."""\n'
            f"    {call}\n"
            f"    results = {imported(code, 'json')}.loads(text).{found}[:{limit}]\n"
            f'    parts = ("title", "url", "{text}")\n'
            '    found = ["\\n".join(r.get(part) or "" for part in parts) for r in results]\n'
            '    return "\\n\\n".join(found) or "Nothing was found."'
        )
        return self.as_tool(part, code, name)


def _url(part: Part) -> str:
    return str(part["url"].strip() or _PROVIDERS[part["provider"]][0])
