"""A try: a bot's check, and a short match against one rival, within a bounded time."""
