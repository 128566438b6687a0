"""A try: a bot's check, and games against a rival and against the try before, within a bounded time."""
