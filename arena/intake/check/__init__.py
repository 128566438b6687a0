"""The check that a bot must pass, and how its faults are explained."""
