command: [start]
