"""The Celery side of wsdbatch, imported as `wsdbatch.workers`."""
