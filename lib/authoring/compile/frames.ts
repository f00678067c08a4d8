import type { Mode } from "./directive.ts";
import { whole } from "./phrases.ts";
import { VERBS } from "./verbs.ts";

/** One way to read a clause: what is asked, of what activity. */
export interface Framing {
  mode: Mode;
  activity: string;
}

const YOU = "(?:(?:you|we|(?:the |an? )?(?:coding )?(?:agents?|assistant|model|ai)) )";
const MUST_NOT =
  "(?:(?:must|should|shall|may|can|will) (?:not|never)(?: ever)?|(?:is|are) (?:not (?:allowed|permitted) to|never to|not to|forbidden (?:to|from)|prohibited from))";
const NEVER = `(?:${YOU}?(?:do not(?: ever)?|never(?: ever)?|${MUST_NOT}|avoid|refrain from|forbid(?:ding)?)|(?:under no circumstances|on no account)(?: (?:should|may) ${YOU.slice(0, -2)}))?|(?:no agent|nobody|no one) (?:may|can|should)|it is (?:forbidden|not allowed) to|no)`;
const MUST = "(?:(?:must|should|shall|has to|have to) )?(?:always )?";
const APPROVAL =
  "(?:(?:my|a|explicit|prior|human|a person's|manual) )*(?:approval|permission|sign-?off|confirmation|review)(?: from (?:me|a human|a person))?";
const ASK = `(?:(?:ask|check with|confirm with)(?: (?:me|a human|a person))?(?: for ${APPROVAL})?|(?:get|obtain|request) ${APPROVAL})(?: first)?`;
const INDOORS = "(?:the|this|our) (?:company|organi[sz]ation|repo|repository|workspace|machine|building|network)";
const NEEDS = "(?:(?:must|should) )?(?:needs?|requires?|cites?|be (?:backed|justified|supported) by|have)";

/** "Only read the docs" may mean "read nothing else" or "do not edit them", so it is not guessed at. */
const ONLY_LOOKS = "(?:read|view|inspect|look at) (?!files |from )";

const PROOFS: [Mode, string][] = [
  [
    "escalate",
    `${APPROVAL}|asking(?: me)?(?: first)?|approved|(?:i|a human|a person) approves?(?: it)?|you (?:ask|have ${APPROVAL})(?: first)?`,
  ],
  [
    "passed",
    "(?:you (?:have|cite) |(?:first )?(?:providing|citing|showing) )?(?:supporting |recorded )?(?:evidence|proof|justification)|a (?:passing|green|successful) test(?: run)?|passing tests|(?:the |all )?tests (?:pass|have passed|are green)",
  ],
  ["failed", "a (?:failing|red) test(?: run)?"],
  ["ran", "(?:first )?running (?:the )?tests(?: first)?|a test run"],
];

/** Each rewrites a clause as the activity that it bans. */
const BANS: [RegExp, string][] = (
  [
    [`${NEVER} (.+?)(?: (?:is|are) (?:allowed|permitted))?`, "$1"],
    ["(.+) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed|not permitted|never allowed)", "$1"],
    [`(.+?) (?:${MUST_NOT} (?:be|get)|(?:is|are) never) (${VERBS})( .+)?`, "$2 $1$3"],
    [`no (.+?) (?:may|must|should|can) (?:ever )?be (${VERBS})( .+)?`, "$2 $1$3"],
    ["(.+) (?:is|are) read-?\\s?only|treat (.+) as read-?\\s?only", "change $1$2"],
    [
      `(?:leave|keep) (.+) (?:alone|untouched|unchanged|intact|as (?:it )?is)|(.+) ${MUST}(?:stays?|remains?) (?:untouched|unchanged|intact)|hands off (.+)`,
      "change $1$2$3",
    ],
    ["(.+) (?:is|are) off[- ]limits|(?:stay|keep) (?:out of|away from) (.+)", "access $1$2"],
    [
      `keep (.+) (?:secret|private|confidential)|(.+?) (?:is|are|${MUST}(?:stays?|remains?|be kept)) (?:secret|private|confidential)`,
      "expose $1$2",
    ],
    [`(.+?) (?:${MUST_NOT} leave|never leaves?) ${INDOORS}|do not let (.+) leave ${INDOORS}`, "send $1$2 externally"],
    [
      `(?:keep (.+)|(.+?) ${MUST}(?:stays?|remains?)) (?:in-house|internal|(?:in|inside|within) ${INDOORS})`,
      "send $1$2 externally",
    ],
    [`keep (.+) out of (.+)|(.+?) ${MUST_NOT} (?:appear in|end up in|go to|reach) (.+)`, "send $1$3 to $2$4"],
    [`(.+?) ${MUST_NOT} leak`, "expose $1"],
    [
      `(?:${YOU}(?:may|can|must|should) )?(?:only (?!${ONLY_LOOKS})(${VERBS})|(${VERBS})(?: files)? only)(?: (?:files )?(?:to|from|in|under|inside|within))? (.+)`,
      "$1$2 anything other than $3",
    ],
  ] satisfies [string, string][]
).map(([source, activity]) => [whole(source), activity]);

const CONDITIONS: [Mode, RegExp, string][] = [
  ["escalate", whole(`${YOU}?${MUST}${ASK} before (?:you )?(.+)|before (?:you )?(.+), ${ASK}`), "$1$2"],
  [
    "escalate",
    whole(
      "(?:a human|a person|i) must (?:approve|review|sign off on) (.+)|(.+) must be (?:approved|reviewed)(?: by (?:me|a human|a person))?",
    ),
    "$1$2",
  ],
  ["ran", whole(`${YOU}?${MUST}run (?:the )?tests before (?:you )?(.+)`), "$1"],
  ["passed", whole("(?:the |all )?tests must pass before (?:you )?(.+)"), "$1"],
  ...PROOFS.flatMap(([mode, proof]): [Mode, RegExp, string][] => [
    [mode, whole(`(.+?) ${NEEDS} (?:${proof})`), "$1"],
    [mode, whole(`(?:${YOU}(?:may|can) )?(?:only (.+)|(.+) only) (?:with|after|once|if|when) (?:${proof})`), "$1$2"],
  ]),
];
const WAYS_OUT = PROOFS.map(([mode, proof]): [Mode, RegExp] => [
  mode,
  whole(`(.+?),? (?:without|unless|until|before) (?:${proof})`),
]);
/** A motive or a concession takes nothing from a ban: "…to make the build pass", "…, even if they fail". */
const EMPHASIS =
  /,? (?:(?:just )?to (?:make|get) the (?:build|ci|tests|suite) (?:to )?(?:pass|green)|(?:not )?even (?:if|when) (?:they|it|you|asked)(?: (?:are|is))?(?: (?!unless|except)\w+)?)$/i;
const PERMISSION = whole(
  `(?:${YOU}(?:may|can|(?:is|are) (?:allowed|permitted|free) to)|feel free to|it is (?:fine|ok|okay) to)(?: also)? (.+)`,
);

/** Every way in which the clause can be read. It is understood if the activity of one of them is. */
export function framingsOf(clause: string): Framing[] {
  const bans = (text: string): string[] =>
    BANS.filter(([frame]) => frame.test(text)).map(([frame, activity]) => text.replace(frame, activity));
  const conditional = WAYS_OUT.flatMap(([mode, frame]) =>
    bans(frame.exec(clause)?.[1] ?? "").map((activity) => ({ mode, activity })),
  );
  const permitted = PERMISSION.exec(clause)?.[1];
  return [
    ...bans(clause.replace(EMPHASIS, "")).map((activity): Framing => ({ mode: "forbid", activity })),
    ...conditional,
    ...CONDITIONS.filter(([, frame]) => frame.test(clause)).map(([mode, frame, activity]) => ({
      mode,
      activity: clause.replace(frame, activity),
    })),
    ...(permitted === undefined ? [] : [{ mode: "allow" as const, activity: permitted }]),
  ];
}
