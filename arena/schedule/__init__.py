"""Which games count."""
