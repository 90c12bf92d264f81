"""Git repositories that are tied to projects."""
