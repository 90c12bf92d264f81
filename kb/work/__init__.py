"""Long work: a table of what is still to do, and the thread or the Celery worker that does it."""
