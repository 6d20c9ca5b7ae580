"""Translation of everything that the user reads."""

from __future__ import annotations

from importlib.resources import files

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from studio.core.text import Text, fill

CONTEXT = "studio"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


def tr(template: str, /, **values: object) -> str:
    """`template` in the user's language, with `{name}` filled in from `values`.

    Call it when the text is shown, not at import, and with a literal, so that it is catalogued.
    """
    wording = QCoreApplication.translate(CONTEXT, template)
    if not values:
        return wording
    return fill(wording, {name: translated(value) for name, value in values.items()})


def translated(message: object) -> str:
    """A `Text` or an error of ours in the user's language. Any other words stay as they are."""
    text = message if isinstance(message, str) else str(message)
    return tr(text.template, **text.values) if isinstance(text, Text) else text


def set_language(language: str) -> None:
    """Use one of `LANGUAGES` from now on, or the system's for an empty string."""
    app = QCoreApplication.instance()
    assert app is not None
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.setParent(None)
    locale = QLocale(language) if language else QLocale.system()
    catalogues = {
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
        "studio": str(files("studio.resources") / "translations"),
    }
    for name, folder in catalogues.items():
        translator = QTranslator()
        if translator.load(locale, name, "_", folder):
            translator.setParent(app)
            app.installTranslator(translator)
