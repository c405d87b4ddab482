import { Bolt, type Tuple } from "conch-storm";
import * as s from "./streams.mjs";

export class Wrong extends Bolt {
  process(tuple: Tuple) {
    this.emit(new s.Line({ line: "a", lien: "a" })); // wrong
    this.emit(new s.Line({ line: 1 })); // wrong
    this.emit(new s.Line({})); // wrong
    this.emit(new s.Ping({ x: 1 })); // wrong
    this.emit(new s.Odd({ Item1: new s.NumberInt({ X: 1, Desc: "a" }), Item2: "x" })); // wrong
    this.log(tuple.to(s.Line).lien); // wrong
    this.log(tuple.to(s.Word).again.text); // wrong
    this.log(tuple.to(s.Forest).top.children[0].key.length); // wrong
    this.log(tuple.to(s.WordRecord)); // wrong
  }
}
