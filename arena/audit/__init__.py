"""Looks for copies and collusion. It gives evidence for a person to judge, and stores and publishes nothing."""
