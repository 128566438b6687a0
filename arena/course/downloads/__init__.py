"""`arena import`: from a course site's download to a class of entered bots. `class_import` is the way in."""
