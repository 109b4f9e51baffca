"""One reader a format, each imported only when its format is read."""
