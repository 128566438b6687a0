"""Pages from results, the same whether they are written to a folder or served.

No template is given the schedule, which holds the seed.
"""
