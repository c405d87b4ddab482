streams:
  Reading: {at: timestamp, metres: decimal}
