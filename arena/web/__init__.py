"""The league on the web: `site` makes pages from results, and `server` serves them live and takes uploads."""
