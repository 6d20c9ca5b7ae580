"""The models that a project can be switched to: presets, and profiles that the user saved.

A project gets a copy of the settings, so it never depends on the saved one. Settings name a key's
variable, and never hold the key.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit
from platformdirs import user_config_path
from tomlkit.exceptions import TOMLKitError

from studio.compiler.blockers import part_problems
from studio.core.errors import ErrorCode, StudioError
from studio.core.files import write_atomically, writing
from studio.core.text import Text
from studio.model import edits
from studio.model.kinds import Kinds, Part, ResourceKind, editing
from studio.model.project import Project
from studio.model.records import Resource, Settings


@dataclass(frozen=True)
class Offer:
    title: str
    kind: ResourceKind
    settings: Settings

    def part(self, kinds: Kinds) -> Part:
        """The profile in a project of its own."""
        scratch = Project()
        model = Resource("models", "main", self.kind.id, settings=self.settings)
        return Part(scratch, kinds, scratch.root, scratch.put(scratch.root, model))


def presets(kinds: Kinds) -> list[Offer]:
    """The hosted ones, which need a key, come first."""
    offers = [
        Offer(title, kind, preset)
        for kind in kinds.resources["models"].values()
        for title, preset in kind.presets.items()
        if not kind.scripted
    ]
    return sorted(offers, key=lambda offer: not any(offer.kind.secrets(offer.part(kinds))))


def scripted(kinds: Kinds) -> list[Offer]:
    models = kinds.resources["models"].values()
    return [Offer(Text(kind.title), kind, {}) for kind in models if kind.scripted]


def saved(kinds: Kinds) -> list[Offer]:
    """The saved profiles whose kinds are installed."""
    offers = []
    for name, settings in _read().unwrap().items():
        if isinstance(settings, dict) and (
            kind := kinds.resources["models"].get(str(settings.pop("kind", "")))
        ):
            offers.append(Offer(name, kind, settings))
    return offers


def save(name: str, profile: Part) -> None:
    """Keep a profile for other projects, in place of any that was saved under that name."""
    if not name.strip():
        raise StudioError(ErrorCode.REQUEST, "Give the saved model a name.")
    if not isinstance(profile.kind, ResourceKind) or profile.kind.scripted:
        raise StudioError(ErrorCode.REQUEST, "Only a real model can be saved for other projects.")
    # A key that was typed into a setting is among the errors.
    if errors := [problem for problem in part_problems(profile) if problem.severity == "error"]:
        raise StudioError(ErrorCode.REQUEST, errors[0].message)
    profiles = _read()
    settings = {key: value for key, value in profile.settings.items() if key in profile.by_key}
    profiles[name.strip()] = {"kind": profile.kind.id, **settings}
    _write(profiles)


def forget(name: str) -> None:
    profiles = _read()
    if profiles.pop(name, None) is None:
        raise StudioError(ErrorCode.REQUEST, "No model is saved as “{name}”.", name=name)
    _write(profiles)


def in_use(project: Project, kinds: Kinds) -> list[Resource]:
    """The profiles that a node, a router or a tool names."""
    every = (*kinds.nodes.values(), *kinds.routers.values())
    keys = {
        field.key for kind in every for field in kind.fields if field.control.refers_to == "model"
    }
    named = [
        record.settings[key]
        for graph in project.graphs.values()
        for record in (*graph.nodes, *graph.routers, *graph.resources("tools").values())
        for key in keys & record.settings.keys()
    ]
    return [model for name, model in project.resources("models").items() if name in named]


def switch(project: Project, kinds: Kinds, offer: Offer, names: Sequence[str] = ()) -> None:
    """Give these profiles the offer's settings; with none named, all that are in use."""
    models, used = project.resources("models"), [model.name for model in in_use(project, kinds)]
    with project.edit("Choose a model"):
        if not models:
            editing.add_resource(project, kinds, "models", offer.kind.id, "main", offer.settings)
            return
        for model in [models[name] for name in names or used or list(models)[:1]]:
            kind, spare = kinds.of(model), f"{model.name}_scripted"
            if isinstance(kind, ResourceKind) and kind.scripted and not offer.kind.scripted:
                # Its replies are the user's work, and the way back.
                editing.add_resource(project, kinds, "models", model.kind, spare, model.settings)
            settings = offer.settings
            if offer.kind.scripted and (spare_model := models.get(spare)):
                settings = spare_model.settings
                if spare not in used:
                    edits.remove(project, project.root, [spare_model])
            elif offer.kind.scripted and model.kind == offer.kind.id:
                continue
            elif offer.kind.scripted:
                settings = offer.kind.starter(offer.part(kinds))
            edits.update(project, project.root, model, kind=offer.kind.id, settings=settings)


def _file() -> Path:
    return user_config_path("stategraph-studio", appauthor=False) / "models.toml"


def _read() -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(_file().read_text("utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (OSError, UnicodeDecodeError, TOMLKitError) as error:
        raise StudioError(
            ErrorCode.TARGET, "{file} cannot be read: {cause}.", file=_file(), cause=error
        ) from None


def _write(profiles: tomlkit.TOMLDocument) -> None:
    with writing(_file(), ErrorCode.TARGET):
        _file().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(), profiles.as_string().encode())
