export function label(gross, country) {
  return `${gross} to ${country}`;
}
