from tests.support.remote import postgres, server  # noqa: F401
