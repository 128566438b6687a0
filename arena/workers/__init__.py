"""Plays blocks somewhere: on this machine's cores, or on a cluster."""
