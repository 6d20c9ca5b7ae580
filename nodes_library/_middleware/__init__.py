"""An agent's middleware, each row of which is one of LangChain's classes."""
