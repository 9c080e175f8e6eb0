"""One dashboard a file: panels laid out around one Session."""
