"""The script that keeps the translation catalogues complete."""

import ast

import pytest

from scripts.translations import TemplateFinder, catalogue_problems, write_catalogue


@pytest.mark.parametrize(
    ("code", "templates"),
    [
        ('tr("Open {file}", file="plain")', {"Open {file}"}),
        ('Text("One" if one else "Many " "more")', {"One", "Many more"}),
        ('StudioError(code, "No {why}", why=Text("Busy"))', {"No {why}", "Busy"}),
        ('SAID = "Shared"\ndef f(): StudioError(code, SAID)', {"Shared"}),
        ('StudioError(code, sentences(Text("Gone."), hint(x, "key")))', {"Gone."}),
        ("tr(kind.title); StudioError(code, f\"{file}: {error.values['why']}\")", set()),
    ],
)
def test_literal_templates_are_found(code, templates):
    finder = TemplateFinder(ast.parse(code))
    assert (finder.templates, finder.computed) == (templates, set())


@pytest.mark.parametrize(
    "code",
    [
        'tr(f"Open {file}")',
        'Text("Open " + file)',
        'Text("Open {}".format(file))',
        'StudioError(code, sentences("Gone.", hint))',
        'def f(): said = f"No {key}"; raise StudioError(code, said if key else "None")',
    ],
)
def test_a_computed_template_with_wording_is_reported(code):
    assert TemplateFinder(ast.parse(code)).computed == {1}


def test_each_fault_of_a_catalogue_is_reported(tmp_path):
    catalogue, texts = tmp_path / "a.ts", {"Open <{file}>\n“now”"}

    def faults(texts):
        return [problem.split(": ")[1] for problem in catalogue_problems(catalogue, texts)]

    def replace(old, new):
        catalogue.write_bytes(catalogue.read_bytes().replace(old.encode(), new.encode()))

    write_catalogue(catalogue, "zh_CN", texts)
    assert faults(texts) == ["untranslated"]
    replace(' type="unfinished">', ">打开 {name}")
    assert faults(texts) == ["the fields differ", "stale"]
    replace("{name}", "{file}")
    write_catalogue(catalogue, "zh_CN", texts)
    assert faults(texts) == []
    assert faults({"Close"}) == ["missing", "obsolete"]
