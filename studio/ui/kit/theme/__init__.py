"""Colours, fonts, icons and the one stylesheet."""

from studio.ui.kit.theme.icons import draw_glyph, icon
from studio.ui.kit.theme.palette import color, font, mix, mono_font, theme, tint
from studio.ui.kit.theme.tokens import XL, XS, L, M, S

__all__ = [
    "XL",
    "XS",
    "L",
    "M",
    "S",
    "color",
    "draw_glyph",
    "font",
    "icon",
    "mix",
    "mono_font",
    "theme",
    "tint",
]
