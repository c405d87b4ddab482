# The fixture's streams. docs/reference/conformance.md says which are inputs and which are outputs.
records:
  Point: {X: int, Desc: string}
  Tree: {label: string, at: optional<Point>, children: list<Tree>}
  Row: {id: long, data: bytes, at: timestamp, single: float, points: list<optional<Point>>}
  Price: {name: string, amount: decimal}

streams:
  Steps: {steps: string, value: any}
  More: {steps: string, value: any}

  default: {value: any}
  Other: {value: any}
  Direct: {value: any}
  Renamed: {value: any}
  Note: {text: string}

  Plain: {steps: string, flag: bool, text: string, small: int, large: long, single: float, real: double}
  Blob: {steps: string, data: bytes}
  Time: {steps: string, at: timestamp}
  Maybe: {steps: string, text: optional<string>, data: optional<bytes>}
  Lists: {steps: string, numbers: list<long>, reals: list<double>, words: list<list<string>>}
  Maps: {steps: string, counts: map<int>, blobs: map<bytes>, times: list<timestamp>}
  Flat: {steps: string, Item: Point}
  Nested: {steps: string, trees: list<Tree>}

  Money: {steps: string, amount: decimal}
  Bill: {steps: string, tip: optional<decimal>, rates: map<decimal>, prices: list<Price>}

displayNames:
  Renamed: re-named
