"""The cards in which a run's questions are answered."""
