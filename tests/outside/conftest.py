from tests.support.outside import postgres, server  # noqa: F401
