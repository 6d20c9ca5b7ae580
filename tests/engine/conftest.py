from tests.support.remote import postgres  # noqa: F401
