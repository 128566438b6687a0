import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    assert message.get("game") != 1
    if message["type"] == "hello":
        print(json.dumps({"ready": True}))
    elif message["type"] == "turn" and (len(message["bids"]) > 2 or not message["raises"]):
        print(json.dumps({"action": "spot_on" if message["round"] == 1 else "challenge"}))
    elif message["type"] == "turn":
        print(json.dumps({"action": "bid", **message["raises"][0]}))
