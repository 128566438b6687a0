import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"ready": True}))
    elif message["type"] == "turn" and message["bids"]:
        print(json.dumps({"action": sys.argv[1]}))
    elif message["type"] == "turn":
        print(json.dumps({"action": "bid", "quantity": 1, "face": max(*message["dice"], 2)}))
