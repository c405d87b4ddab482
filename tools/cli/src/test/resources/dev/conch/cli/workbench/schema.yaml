streams:
  Step: {text: string}
  Number: {n: int}
