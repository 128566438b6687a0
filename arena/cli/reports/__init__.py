"""Reports that only the terminal shows, since they suggest commands or flags."""
