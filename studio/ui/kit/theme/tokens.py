"""The colours and the spacing scale. Nothing else in the window names a colour."""

from __future__ import annotations

XS, S, M, L, XL = 4, 8, 12, 16, 24

DARK = {
    "canvas": "#14161b",
    "panel": "#1b1e25",
    "bar": "#111317",
    "card": "#242833",
    "field": "#242833",
    "hover": "#2d3240",
    "border": "#2d323e",
    "outline": "#3b4252",
    "grid": "#353b49",
    "edge": "#6a738a",
    "text": "#e8eaf0",
    "muted": "#98a0b3",
    "faint": "#626a7d",
    "accent": "#5b9cff",
    "accent_hover": "#78aeff",
    "on_accent": "#0c1220",
    "selection": "#263a5c",
    "success": "#3ecf8e",
    "warning": "#f5b53d",
    "danger": "#f4687a",
    "purple": "#b490ff",
    "teal": "#38c8d8",
    "paper": "#27241c",
}

LIGHT = {
    "canvas": "#f5f6f9",
    "panel": "#ffffff",
    "bar": "#eef0f4",
    "card": "#f3f5f8",
    "field": "#ffffff",
    "hover": "#e9ecf2",
    "border": "#e0e3ea",
    "outline": "#c9ceda",
    "grid": "#c4c9d5",
    "edge": "#868fa3",
    "text": "#1a1e27",
    "muted": "#5d6577",
    "faint": "#969dad",
    "accent": "#2563eb",
    "accent_hover": "#1d53cc",
    "on_accent": "#ffffff",
    "selection": "#dbe7fe",
    "success": "#0c8a55",
    "warning": "#b26a00",
    "danger": "#d42f48",
    "purple": "#7c45e0",
    "teal": "#08859a",
    "paper": "#fff9e3",
}
