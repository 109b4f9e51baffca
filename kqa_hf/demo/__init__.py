"""A page to try the models on. It needs the `demo` extra."""
