"""A course site's download: whose work it holds, and when that came."""
