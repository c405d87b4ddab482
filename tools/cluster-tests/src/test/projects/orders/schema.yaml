records:
  Country: {code: string, name: string, tax: int}

streams:
  Order: {id: int, country: string, net: long}
  Priced: {id: int, country: string, gross: long}
  Labelled: {id: int, label: string}
