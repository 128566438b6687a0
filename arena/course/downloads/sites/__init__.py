"""A reader for each course site. Its `read` takes the top of a download, and yields a part for each item it knows."""
