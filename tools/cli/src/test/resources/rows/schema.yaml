streams:
  Sale: {shop: string, amount: decimal, receipt: optional<bytes>, paid: optional<timestamp>}
