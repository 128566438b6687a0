import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"ready": True}))
    elif message["type"] != "turn":
        continue
    elif message["game"] == 3:
        raise RuntimeError("unlucky three")
    elif message["game"] == 40:
        print(json.dumps({"action": "bid", "quantity": 9, "face": 2}))
    elif message["game"] == 70:
        print("not JSON")
    elif message["bids"]:
        print(json.dumps({"action": "challenge"}))
    else:
        print(json.dumps({"action": "bid", **message["raises"][0]}))
