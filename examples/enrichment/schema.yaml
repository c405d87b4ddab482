records:
  Country: {code: string, name: string, currency: string, callingCode: int}

streams:
  Event: {eventId: string, countryCode: string, amount: double, ts: timestamp}
  Enriched:
    eventId: string
    countryCode: string
    amount: double
    ts: timestamp
    country: optional<Country>
