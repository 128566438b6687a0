"""Changes the settings of a tournament file that are safe to change: no path, glob, package or seed is among them."""
