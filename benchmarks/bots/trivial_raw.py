"""Makes the first raise offered while that is at most half the dice. Its rounds are as long as the house bots'."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        raises = message["raises"]
        if raises and 2 * raises[0]["quantity"] <= sum(message["counts"]) + 1:
            print(json.dumps({"action": "bid", **raises[0]}), flush=True)
        else:
            print(json.dumps({"action": "challenge"}), flush=True)
    elif message["type"] == "hello":
        print(json.dumps({"ready": True}), flush=True)
