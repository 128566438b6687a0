"""Makes the champion's data. Run `python -m training`."""
