command: [python, main.py, spot_on]
