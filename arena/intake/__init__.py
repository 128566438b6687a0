"""From what was handed in to a program that can play: how it is read, built and checked."""
