"""What anybody can ask of a league. The commands and the site's routes each parse a request, call one of these, and
render the result.

An operation takes an `OpenLeague`, with bytes and ids. It holds its own transaction, reports progress to a listener,
and returns a record. A refusal is an `ArenaError` with typed remedies. Inside `league.preview()` it is rolled back.
"""
