"""Forms made from `Field` data."""
