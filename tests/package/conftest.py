from tests.support.outside import postgres  # noqa: F401
