"""The current theme, and how it is applied to the application."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from studio.ui.kit.theme.tokens import DARK, LIGHT

# Left to itself, Qt may draw Chinese with a Japanese font's shapes.
_CHINESE = ("PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC")
_ROLES = {
    "Window": "panel",
    "WindowText": "text",
    "Base": "field",
    "AlternateBase": "card",
    "Text": "text",
    "Button": "card",
    "ButtonText": "text",
    "ToolTipBase": "card",
    "ToolTipText": "text",
    "PlaceholderText": "faint",
    "Highlight": "selection",
    "HighlightedText": "text",
    "Link": "accent",
    "Accent": "accent",
}


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode = ""
        """The mode is `light`, `dark` or `system`, and empty until one is applied."""
        self.dark = True

    @property
    def tokens(self) -> dict[str, str]:
        return DARK if self.dark else LIGHT

    def apply(self, mode: str) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        first = not self.mode
        if first:
            app.setStyle("Fusion")
            app.setFont(font())
            app.styleHints().colorSchemeChanged.connect(lambda: self.apply(self.mode))
        system_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
        dark = mode == "dark" or (mode != "light" and not system_light)
        self.mode = mode
        if first or dark != self.dark:
            self.dark = dark
            app.setPalette(_palette())
            app.setStyleSheet(self._stylesheet())
            self.changed.emit()

    def _stylesheet(self) -> str:
        resources = files("studio.resources")
        sheet = (resources / "themes" / "style.qss").read_text(encoding="utf-8")
        washes = {
            f"{name}_wash": mix("panel", name, 0.13).name()
            for name in ("accent", "success", "warning", "danger")
        }
        return Template(sheet).substitute(
            self.tokens,
            icons=Path(str(resources / "icons")).as_posix(),
            mono=", ".join(f'"{family}"' for family in mono_font().families()),
            **washes,
        )


theme = Theme()


def color(token: str) -> QColor:
    """A colour of the current theme. Ask at paint time, so that a change of theme shows."""
    return QColor(theme.tokens[token])


def tint(token: str, alpha: float) -> QColor:
    """A see-through colour."""
    result = color(token)
    result.setAlphaF(alpha)
    return result


def mix(base: str, other: str, share: float) -> QColor:
    """An opaque colour, `share` of the way from `base` to `other`."""
    a, b = color(base), color(other)
    pairs = ((a.redF(), b.redF()), (a.greenF(), b.greenF()), (a.blueF(), b.blueF()))
    return QColor.fromRgbF(*(low + (high - low) * share for low, high in pairs))


@cache
def font(size: int = 13, weight: int = 400) -> QFont:
    """The interface font. It is shared, so copy it before changing it."""
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    return _font(["Inter"], system, size, weight)


@cache
def mono_font(size: int = 12) -> QFont:
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    result = _font(["JetBrains Mono", "Cascadia Mono", "Menlo"], system, size, 400)
    result.setFeature(QFont.Tag("calt"), 0)  # `!=` should look as it is typed
    return result


def _font(wanted: list[str], system: QFont, size: int, weight: int) -> QFont:
    result = QFont()
    result.setFamilies(
        [
            *filter(QFontDatabase.hasFamily, wanted),
            QFontInfo(system).family(),  # An alias such as "monospace" would lose to the next.
            *filter(QFontDatabase.hasFamily, _CHINESE),
        ]
    )
    result.setPixelSize(size)
    result.setWeight(QFont.Weight(weight))
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def _palette() -> QPalette:
    palette = QPalette(color("card"), color("panel"))
    for role, token in _ROLES.items():
        palette.setColor(QPalette.ColorRole[role], color(token))
    for role in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], color("faint"))
    return palette
