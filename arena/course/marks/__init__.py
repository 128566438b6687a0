"""From a league's results to a row for each student."""
