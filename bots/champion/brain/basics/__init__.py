"""What both ways of playing need: the bids and hands, their odds, and what a round is worth."""
