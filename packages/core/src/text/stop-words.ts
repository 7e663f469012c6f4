/** English words that carry grammar rather than a topic. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again all also am an and any are as at be because been before being below between both but by
  can cannot could d did didn do does doesn doing don down during each few for from further had has have having he her
  here hers him his how i if in into is isn it its itself just ll m may me might more most must my myself no nor not of
  off on once only or other our ours out over own re s same shall she should so some such t than that the their theirs
  them then there these they this those through to too under until up us ve very was wasn we were what when where which
  while who whom why will with won would you your yours`.split(/\s+/),
);
