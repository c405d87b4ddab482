"""`self.state`: the map, what it can hold, and the transactions that change it."""
