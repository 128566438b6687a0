"""What is said only to somebody at a terminal: progress bars, commands to paste, and the reports that hold them."""
