"""Commands that look into a run's calls, replay them and try them again."""
