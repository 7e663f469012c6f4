/** Ids that a path, a query or a careless comparison would confuse. */
export const AWKWARD_IDS = [
  ...["acme", "ACME", "acme ", " ", "acme/", "acme/project", "./acme", "../acme", "..", ".", "/", "a\\b", "C:/x"],
  ...["%", "_", "a%2Fb", "a/b", "it's", '"; --', "a\0b", "a\nb", "__proto__", "constructor", "CON", "default"],
  ...["caf\u00e9", "cafe\u0301", "😀", "\ud800", "\ud801", "\ufffd", "x".repeat(5000), `${"x".repeat(5000)}y`],
];
