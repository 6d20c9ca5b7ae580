from tests.support.remote import postgres, redis_url  # noqa: F401
