"""Translation of everything that the user reads."""

from __future__ import annotations

from importlib.resources import files

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

CONTEXT = "studio"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


def tr(text: str, /, **values: object) -> str:
    """`text` in the user's language, with `{name}` filled in from `values`.

    Call it when the text is shown, not at import, and with a literal, so that it is catalogued.
    """
    translated = QCoreApplication.translate(CONTEXT, text)
    return translated.format(**values) if values else translated


def is_english() -> bool:
    return tr("Cancel") == "Cancel"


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
