"""Form fields, which are defined in `studio.model.kinds`."""

from studio.model.kinds import Control, Field

__all__ = ["Control", "Field"]
