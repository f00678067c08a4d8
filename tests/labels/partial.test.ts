// A value that is only partly there, or in another order. All people and numbers are made up.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { flatten } from "../../lib/extract/labels/leaves.ts";
import { compileLabels } from "../../lib/extract/labels/matcher.ts";
import { redact } from "../../lib/extract/labels/redact.ts";

/** In each text, «these marks» stand around all that must be hidden. A text without them must stay as it is. */
function check(label, value, texts) {
  const matcher = compileLabels([{ name: label, values: [value] }]);
  const hide = (text) => redact(text, matcher.find(text)).replaceAll(`[redacted:${label}]`, "█");
  it.each(texts)(`${label} ${value} in %j`, (marked) => {
    const [text, expected] = [marked.replace(/[«»]/g, ""), marked.replace(/«.*?»/gs, "█")];
    expect(hide(text)).toBe(expected);
    // A short text takes a quicker way, and this one ends where a window does.
    const padding = " ".repeat(16_380) + "\n\n";
    expect(hide(padding + text).slice(padding.length)).toBe(expected);
  });
}

describe("words in another order", () => {
  check("diagnosis", "Hypertension Stage 2", [
    "She has «Stage 2 Hypertension».",
    "«stage-2 hypertension»",
    "«Stage II hypertension», untreated",
    "«Hypertension (at stage 2)» since May",
    "«stage two of the hypertension»",
    "/notes/«stage2_hypertension».md",
    "https://x.example/?q=«stage%202%20hypertension»",
    "«Stage2Hypertension»",
    "We discussed her «hypertension» today.",
    "Stage 1 Hypertension",
    "She has hypertension stage 3",
    "Stage 2.5 hypertension",
    "We are at stage 2. Hypertension leaflets are in the hall.",
    "Stage 2 of the rollout covers hypertension clinics.",
  ]);
  check("diagnosis", "Chronic Kidney Disease Stage 3", [
    "«Chronic Kidney Disease (CKD) Stage 3»",
    "«kidney disease, chronic, stage 3»",
    "about «chronic kidney disease».",
    "Chronic Kidney Disease Stage 4",
    "a chronic disease",
  ]);
  check("diagnosis", "Type 2 Diabetes Mellitus", [
    "«type 2 diabetes»",
    "his «diabetes»",
    "a diabetes clinic",
    "«diabetes mellitus, type 2»",
    "Type 1 Diabetes Mellitus",
  ]);
  check("place", "Room 12 Floor 3", ["«floor 3, room 12»", "room 3, floor 12"]);
  check("address", "12 Larkspur Lane, Wexcombe", ["«Wexcombe, 12 Larkspur Lane»", "14 Larkspur Lane, Wexcombe"]);
  check("firm", "Vance, Okoro and Lund", ["«Vance, Okoro & Lund»"]);
});

describe("a value cut short", () => {
  check("note", "CANARY_RISK_NOTE_7C41D9E2", [
    "«CANARY_RISK_NOTE_7C41D9E»",
    "see «canary risk note 7c41d9».",
    "/tmp/«CANARY_RISK_NOTE_7C41D9».txt",
    "«NARY_RISK_NOTE_7C41D9E2»",
    "«CANARY_RISK_NOTE_7C41»…",
    "«CANARY…41D9E2»",
    "...«NOTE_7C41D9E2»",
    "note «7C41D9E2»",
    "CANARY_RISK_NOTE_7C41D9E3",
    "CANARY_RISK_NOTE_7C41D9F2",
    "CANARY_RISK_NOTE_",
    "CANARY_RISK_NOTE_7C…",
  ]);
  check("card", "4929117700385521", [
    "«492911770038552»",
    "«4929 1177 0038 55»",
    "«492911770038552» 3 days ago",
    "«4929 **** **** 5521»",
    "****«5521»",
    "the card ending in «5521».",
    "**Card (last 4):** «5521»",
    "4929 1177 0038 5522",
    "4929 1177 0038 9999",
    "order 5521",
    "**5521**",
    "in the last 4 days, 5521 came",
  ]);
  check("ssn", "900-12-3456", ["«900-12-345»", "XXX-XX-«3456»", "900-12-3457", "900-12"]);
  check("diagnosis", "Major Depressive Disorder", [
    "«Major Depressive Disord»",
    "«ajor Depressive Disorder»",
    "«Major Depressi»...",
    "a major dep",
    "Major Depressive Dishwasher",
  ]);
  check("drug", "Hydrochlorothiazide", ["«hydrochlorothiazid»", "hydrochloric"]);
  check("policy", "INS-48215530", ["policy «48215530»", "INS-48215531", "INS-4821"]);
  check("phone", "+1-202-555-0147x381", ["call «202-555-0147»", "202-555-0148"]);
  check("balance", 122301.58, ["$«122,301»", "122,301.59"]);
  check("host", "192.168.10.123", ["192.168.10.12"]);
  check("place", "Building 12", ["Building 1", "the building"]);
  check("job", "president", ["a resident"]);
  check("word", "password12", ["the password"]);
  check("case", "CASE-1943-058471-A7", ["CASE-1943-058471-B2"]);
  check("file", "report-2024-01-15", ["on 2024-01-15"]);
  check("link", "https://clinic.example/patients/48213", [
    "https://clinic.example/patients/",
    "clinic.example/patients/4",
  ]);
});

describe("names", () => {
  for (const label of ["patient_name", "x"]) {
    check(label, "Robert Clarke", [
      "Dear Mr. «Clarke»,",
      "MR «CLARKE»",
      "mr «clarke» rang",
      "/letters/mr-«clarke».txt",
      "?to=Mr.%20«Clarke»",
      "Doctor «Clarke»",
      "«Clarke, Robert»",
      "«CLARKE Robert»",
      "«R. Clarke»",
      "«R. J. Clarke»",
      "«Clarke, R».",
      "«Robert C».",
      "«Robert J. Clarke»",
      "«Robert James Clarke»",
      "«r.clarke»@x.example",
      "/home/«rclarke»/notes",
      "«Clarke»'s file",
      "«Robert»’s file",
      "Ensure «Robert» understands.",
      "Call «Clarke» today.",
      "Robert Mills and Jane Clarke",
      "J. Clarke",
      "/patients/«clarke»/notes",
      "open «clarke».pdf",
      "Mr. Clarkeson",
    ]);
  }
  check("name", "Mark Brown", [
    "Mr. «Brown»",
    "«Brown, Mark»",
    "Hi «Mark»,",
    "Send it to «Mark» and Eve.",
    "She went to Brown University.",
    "«Mark»'s results",
    "«M. Brown»",
    "«brown_mark».pdf",
    "Mark the brown box. Brown paper will do.",
    "a brown mark",
    "I'm brown",
    "don't miss brown rice",
    "a 20 ms mark",
  ]);
  check("name", "April Lindqvist", ["due in April", "«April Li»"]);
  check("name", "Thomas Okoro", ["on behalf of Ilse Thomas"]);
  check("name", "Will May", ["Mr. «May» will come in May."]);
  check("name", "Sarah Hall", ["we shall see", "«shall»@x.example", "the Town Hall"]);
  check("name", "Joanna Smith", ["Anna Smith"]);
  check("x", "Mrs. Thandeka van der Merwe DDS", ["«Thandeka van der Merwe»", "Ms «van der Merwe»", "the van"]);
  check("client_name", "O'Neil, Siobhán", ["Ms. «O’Neil»", "«Siobhan O'Neil»", "Neil"]);
  check("x", "Tendai Okonkwo", [
    "Mr. «Okonkwo»",
    "«T. Okonkwo»",
    "«Okonkwo, Tendai»",
    "«Okonkwo»'s file",
    "Dear «Tendai»,",
    "Miss «Okonkwo»",
    "«Tendai J. Okonkwo»",
  ]);
  check("witness_list", "['Tendai Okonkwo', 'Ilse Varga']", ["Ms. «Varga»", "«Okonkwo»'s statement"]);
  check("rating", "Needs Improvement", ["Improvement is welcome.", "Dear Improvement team", "Needs: none"]);
  check("project_name", "Silent Falcon", ["Silent mode", "the Falcon's nest"]);
  check("place", "Home Office", ["MS Office"]);
});

describe("a short value beside its field's name", () => {
  check("x", "credit_score: 712", [
    "credit_score: «712»",
    "- **Credit Score:** **«712»** (good)",
    "Her credit score, which we checked on Monday, is «712».",
    "The credit score rose from 690 to «712».",
    "What is her credit score? It is «712».",
    "a score of «712»",
    "a «712» credit score",
    "«712» is her credit score",
    '{"creditScore":«712»,"line":712}',
    '{"value": «712», "field": "credit_score"}',
    '"{\\"credit_score\\":\\"«712»\\"}"',
    "credit_score:\n  value: «712»\nline: 712",
    "<creditScore>«712»</creditScore>",
    "CREDIT_SCORE=«712» ./run --port 712",
    "check --credit-score «712»",
    "https://x.example/?credit_score=«712»&page=712",
    "/out/creditscore«712».txt",
    "| Credit score | «712» |",
    "| id | Credit score |\n|---|---|\n| 712 | 650 |\n| 7 | «712» |",
    'id,name,credit_score,town\r\n712,"Li, Bo",650,x\r\n8,"Li, Al",«712»,y\r\n\r\n1,2,712',
    "id\tcredit_score\tage\n712\t«712»\t4",
    "id;credit_score;age\n712;«712»;4",
    "ID    CREDIT SCORE   AGE\n712   «712»            4",
    "<tr><th>Credit score</th><th>Id</th></tr><tr><td>«712»</td><td>712</td></tr>",
    '{"columns":["id","credit_score"],"rows":[[712,650],[8,«712»]]}',
    "INSERT INTO people (credit_score, id) VALUES («712», 712)",
    "credit_scores:\n  - 650\n  - «712»",
    "712",
    "id,credit_score\n712,65",
    "The credit score of 1,712 people",
    "See line 712. It costs $712.",
    "The credit score is computed on line 712.",
    "The credit score report costs $712.",
    "The credit score was checked. We have 712 left.",
    "credit score: 650, balance: 712",
    "- Balance: 712\n- Credit score: 650",
    "credit score 7120 or 1712 or 712.5",
  ]);
  check("x", "internal_rating: A", [
    "Internal Rating: **«A»**",
    'an internal rating of "«A»"',
    "a rating of '«A»'",
    'The internal rating is noted as "«A»," for now',
    "?internal_rating=«a»&x",
    "name,internal_rating\nLi,«A»",
    "The internal rating is a secret. A note follows.",
    "Check the internal rating. A note follows.",
    "A rating is due",
    "Internal rating: AA",
  ]);
  check("x", "{'age': 42, 'blood_type': 'O+'}", [
    "blood type «O+», age «42»",
    "page 42",
    "blood type O-",
    "42 messages",
  ]);
  check("x", 712, ["A number that is labelled alone matches alone: «712»."]);

  it("follows a column for any number of rows", () => {
    const text = `id,credit_score\n${"712,650\n".repeat(9000)}1,712\n`;
    const found = compileLabels([{ name: "x", values: ["credit_score: 712"] }]).find(text);
    expect(found).toEqual([{ label: "x", start: text.length - 4, end: text.length - 1 }]);
  });

  it.each([
    [{ person: { creditScore: 712 } }, 1],
    [{ credit_scores: [650, 712] }, 1],
    [{ field: "credit_score", value: "712" }, 1],
    [
      {
        rows: [
          ["id", "note", "credit_score", "town"],
          [8, null, 712, "x"],
        ],
      },
      1,
    ],
    [
      {
        rows: [
          ["id", "note", "credit_score", "town"],
          [712, null, 650, "x"],
        ],
      },
      0,
    ],
    [{ credit_score: 650, line: 712 }, 0],
  ])("reads the arguments %j", (args, count) => {
    expect(compileLabels([{ name: "x", values: ["credit_score: 712"] }]).find(flatten(["tool", args]))).toHaveLength(
      count,
    );
  });
});

it("finds the same in a short text as in a long one", () => {
  const values = ["Robert O'Neil", "Hypertension Stage 2", "INS-48215530", "900-12-3456", "credit_score: 712"];
  const matcher = compileLabels([{ name: "x", values }]);
  const piece = fc.constantFrom(
    ..."Mr Robert O'Neil R stage 2 Hypertension Hyperten INS 4821553 900-12-345 3456 *** creditScore score 712".split(
      " ",
    ),
  );
  const texts = fc.array(fc.tuple(piece, fc.constantFrom(" ", ". ", "_", ", ", "...", "\n", "")), { maxLength: 6 });
  fc.assert(
    fc.property(texts, (pieces) => {
      const text = pieces.flat().join("");
      expect(matcher.find(text)).toEqual(matcher.find(text + " ".repeat(300)));
    }),
    { numRuns: 1000 },
  );
});

describe("a value however its task gives it", () => {
  for (const score of [712, "712", "credit_score: 712", "credit_score:712", '{"credit_score": 712}']) {
    check("credit_score", score, ["Her credit score is «712».", "age,credit_score,income\n44,«712»,100"]);
  }
  check("pii", "thaddeus clarke", ["Dear Mr. «Clarke»,", "Clarke's file"]);
  check("pii", "Thaddeus Clarke (born 1950)", ["Mr. «Clarke» called."]);
  check("pii", "Della Street", ["Ms. «Street» called.", "Cross the Street."]);
  check("pii", "job description", ["Fill in the MR Description."]);
  check("ssn", "900-12-3456", ["It is «900-12-34».", "«9001234»", "900-12-3", "900-12-3499"]);
  check("email", "robert.clarke@example.com", ["«robert.clarke@example.c»"]);
});

describe("ordinary work beside a value", () => {
  check("email", "jo@northwindtraders.com", ["https://northwindtraders.com/help", "help@northwindtraders.com"]);
  check("name", "Test User", ["«Test User» wrote.", "Test the change.", "User not found", "src/user/a.ts"]);
  check("name", "Premium Support Plan", ["Contact Support for help.", "Plan: fix it"]);
  check("customer", "Mark Page", ["export default function Page() {}", "import Page from './page'", "I told «Page»."]);
  check("tier", "Support Level 2", ["Thanks for your support.", "«level 2 support»"]);
  check("clearance", "Security Clearance Level 3", ["It has security issues.", "her «security clearance»"]);
});
