"""Colours, fonts, icons and the one stylesheet."""

from studio.ui.theme.icons import draw_glyph, icon
from studio.ui.theme.palette import color, font, mix, mono_font, theme, tint
from studio.ui.theme.tokens import XL, XS, L, M, S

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
