from conch import Bolt, Spout


class Quiet(Spout):
    def next_tuple(self):
        pass


class Echo(Bolt):
    def process(self, tup):
        if tup.values.n == "bad":
            raise ValueError("not a number")
        self.emit(tup.values, stream=tup.stream)
