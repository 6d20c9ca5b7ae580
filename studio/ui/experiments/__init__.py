"""Running a step many times, and finding the step that decided a failure."""
