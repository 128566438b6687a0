"""The code that runs in a launcher and its children. Every bot inherits it, so it needs only the standard library."""
