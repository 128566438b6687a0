"""Which of two bots is better: against each other, or against the same rivals."""
