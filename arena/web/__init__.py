"""The league's site: written to a folder, or served live with uploads.

- `view` is the league at one moment, `samples` reads a bounded part of its moves, and `pages` renders both, with
  `charts`, `heatmap`, `links` and `replays`. No template is given the schedule, which holds the seed.
- `static_site` writes the pages to a folder.
- `server` serves them: `app` has the public routes, and `entrants` those that need one of the `tokens`. An upload is
  checked by `uploads`, and the `player` then plays its matches in a child process. `live` keeps the view fresh.
"""
