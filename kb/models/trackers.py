"""GitHub trackers that are tied to projects."""
