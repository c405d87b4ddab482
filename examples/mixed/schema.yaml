records:
  Number<T>:
    X: T
    Desc: string
  ComplexNumber:
    Re: double
    Im: double

streams:
  Original: int
  Described: Number<int>
  Complex: Number<ComplexNumber>
  Tally: {point: ComplexNumber, primes: int, others: int}
  Tick: {}

displayNames:
  Tick: __tick
