/** English words that carry no fact by themselves. */
export const COMMON_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can could d
  did do does doing due during each for from had has have having he her here hers herself him himself his how i if in
  including into is it its just ll m me more most mr mrs ms my no nor not of off on once only or other our out over own
  re regarding s same she should so some such t than that the their them then there these they this those through to too
  under until up us ve very was we were what when where which while who whom why will with would you your`.split(/\s+/),
);
