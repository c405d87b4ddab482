import streams as s

from conch import Bolt, Tuple


class Wrong(Bolt):
    def process(self, tup: Tuple) -> None:
        self.emit(s.Line(lien="a"))  # wrong
        self.emit(s.Line(line=1))  # wrong
        self.emit(s.Line())  # wrong
        self.emit(s.Ping(1))  # wrong
        self.emit(s.Odd(s.NumberInt(1, "a"), "x"))  # wrong
        print(tup.to(s.Line).lien)  # wrong
        print(tup.to(s.Word).again.text)  # wrong
        print(tup.to(s.Word).Word.txet)  # wrong
        print(tup.to(s.Forest).top.children[0].key + "a")  # wrong
        print(tup.to(s.class_).list[0].upper())  # wrong
        print(tup.to(s.WordRecord))  # wrong
