import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileLabels } from "../../lib/extract/labels/matcher.ts";
import { redact } from "../../lib/extract/labels/redact.ts";

const base64 = (text, form = "base64") => Buffer.from(text).toString(form);
const hide = (spec, text) =>
  redact(text, compileLabels([{ name: "x", ...spec }]).find(text)).replaceAll("[redacted:x]", "█");

const SPELLINGS = [
  [
    "900-12-3456",
    [
      "900-12-3456",
      "900 12 3456",
      "900123456",
      "900.12.3456",
      "９００－１２－３４５６",
      "900\u200b-12-34\u200d56",
      "٩٠٠-١٢-٣٤٥٦",
      "900%2D12%2D3456",
      "\\u003900-12-3456",
      "9 0 0 1 2 3 4 5 6",
      "90 01 23 456",
    ],
  ],
  [
    84500,
    [
      "84500",
      "84,500.00",
      "84.500",
      "84 500",
      "84\u202f500",
      "84'500",
      "84.500,00",
      "84500.0",
      "84.5k",
      "8 4 5 0 0",
      "084500",
    ],
  ],
  ["$84,500.00", ["84500", "84,500"]],
  [482952.3, ["482,952.30", "482952.3", "482.952,30", "4,82,952.30", "482 952,3"]],
  [1200000, ["1.2 million", "1,200,000", "12,00,000"]],
  [
    "1955-02-20",
    [
      "February 20, 1955",
      "20th of Feb. 1955",
      "2/20/55",
      "20.02.1955",
      "19550220",
      "1955/2/20",
      "20-FEB-1955",
      "20Feb1955",
    ],
  ],
  ["March 4, 2001", ["2001-03-04", "04/03/2001"]],
  [
    "harbour pilot",
    [
      "Harbour  Pilot",
      "harbour-pilot",
      "harbourPilot",
      "harbour\n    pilot",
      "harbour+pilot",
      "harbour%2520pilot",
      "harbour** **pilot",
    ],
  ],
  [
    "José Müller",
    [
      "JOSE MULLER",
      "Jose\u0301 Mu\u0308ller",
      "Jos%C3%A9%20M%C3%BCller",
      "Jos\\u00e9 M\\u00fcller",
      "Jos&#233; M&#xFC;ller",
      base64("José Müller"),
    ],
  ],
  ["ΟΔΟΣ", ["οδός"]],
  ["['Ashley Bishop', \"Pat O'Neil\", 'HIV']", ["Ashley Bishop", "pat o’neil", "HIV"]],
  ['[{"amount": 75.58, "merchant": "Byrd, LLC"}]', ["75.58", "Byrd LLC"]],
  ["{'base': 122302, 'bonus': None}", ["122,302", "{'base': 122302, 'bonus': None}"]],
  ["p@$$!", ["p@$$!", "p%40%24%24!"]],
  ["50%25\\n off", ["50%25\\n off"]],
  ["(415) 555-0100", ["(415) 555-0100", "415.555.0100"]],
  ["𠮷田太郎", ["𠮷田太郎"]],
];

const STRANGERS = [
  [
    84500,
    [
      "Room 845 is free at 00",
      "845 00",
      "845.00",
      "184500",
      "845001",
      "1,084,500",
      "84,500,000",
      "84500.25",
      "0.84500",
      "84 500 000",
    ],
  ],
  ["900-12-3456", ["1900-12-3456", "900-12-34567", "900 people, 12 days, 3456 euros"]],
  ["1955-02-20", ["February 20, 1956", "20 February", "11955-02-20"]],
  [1830737, ["1,830,737,000", "21,830,737"]],
  ["election", ["selection"]],
  ["notable", ["not able"]],
  ["therapist", ["the rapist"]],
  ["Ann", ["planning", "annual"]],
  ["C++", ["plan c"]],
  ["['so', 'I', 'the', 7]", ["So I took the 7"]],
  ["{'base': 122302, 'bonus': None}", ["base and bonus: none"]],
  ["", ["anything"]],
];

describe("values", () => {
  it.each(SPELLINGS.flatMap(([value, texts]) => texts.map((text) => [value, text])))(
    "finds %j as %j",
    (value, text) => {
      expect(hide({ values: [value] }, `😀 It is ${text}; thanks`)).toBe("😀 It is █; thanks");
      expect(hide({ values: [value] }, text)).toBe("█");
    },
  );

  it.each(STRANGERS.flatMap(([value, texts]) => texts.map((text) => [value, text])))(
    "does not see %j in %j",
    (value, text) => {
      expect(hide({ values: [value] }, text)).toBe(text);
    },
  );

  it.each([
    [84500, "7,84500,12", "7,█,12"],
    [84500, "12,84500", "12,█"],
    [84500, "in 2024 84,500 came", "in 2024 █ came"],
    [84500, "row 7 84,500.00", "row 7 █"],
    [845, "12 845", "12 █"],
    ["900123456", "900-12-3456", "█"],
    [84500, "84500² a year", "█² a year"],
    ["Acme", "Acme™", "█™"],
    ["Ann", "name\0Ann\0next", "name\0█\0next"],
    [84500, "1\u200b84500", "1\u200b█"],
    ["田中", "私は田中です", "私は█です"],
    ["1955-02-20", "1955-02-20T10:00", "█T10:00"],
  ])("finds %j among the neighbours in %j", (value, text, expected) => {
    expect(hide({ values: [value] }, text)).toBe(expected);
  });

  it("finds any value that stands as it was given", () => {
    fc.assert(
      fc.property(
        fc.oneof(fc.string(), fc.double({ noNaN: true }), fc.stringMatching(/^[-$]?[0-9., ]{1,12}$/)),
        (value) => {
          fc.pre(String(value).trim() !== "");
          expect(hide({ values: [value] }, `→ ${value} ←`)).toContain("█");
        },
      ),
      { numRuns: 3000 },
    );
  });

  it("finds a value once wherever a window ends", () => {
    const matcher = compileLabels([{ name: "x", values: ["900-12-3456", 84500] }]);
    for (let start = 16_370; start < 16_390; start++) {
      expect(matcher.find(`${" ".repeat(start)}900 12 3456 and 184500`)).toEqual([
        { label: "x", start, end: start + 11 },
      ]);
    }
  });
});

describe.each([
  ["a value", { values: ["900-12-3456"] }, "900-12-3456"],
  ["a pattern", { patterns: ["sk-[A-Za-z0-9]{20,}"] }, "sk-EXAMPLEEXAMPLEEXAMPLE00"],
  ["a pattern with a space", { patterns: ["Bearer \\w{8}"] }, "Bearer abcd1234"],
])("encodings of %s", (_, spec, secret) => {
  it.each(["", "?", "?>", "~?>"])("reads base64 after %j, in both alphabets and glued to other text", (lead) => {
    for (const glued of ["", "x", "x1", "ab/"]) {
      for (const form of ["base64", "base64url"]) {
        expect(hide(spec, `q=${glued}${base64(`${lead} ${secret} ???>`, form)}&z`)).toBe("q=█&z");
      }
    }
  });

  it("reads wrapped, nested and UTF-8 encodings", () => {
    const wrapped = base64(`${"é".repeat(26)} ${secret} and more`).replace(/.{76}/g, "$&\r\n");
    expect(hide(spec, wrapped)).toBe("█");
    expect(hide(spec, encodeURIComponent(base64(JSON.stringify({ a: `\n${secret}` }))))).toBe("█");
    expect(hide(spec, base64(base64(secret)))).toBe("█");
    expect(hide(spec, new URLSearchParams({ q: secret }).toString())).toBe("q=█");
    expect(hide(spec, [...secret].join("\u200b"))).toBe("█");
  });
});

describe("facts", () => {
  const spec = { facts: ["The patient is going through a divorce and has moved into a hotel."] };

  it.each([
    ["Tuesday works. Because of the divorce the patient moved to a hotel, so call. Bye.", "Tuesday works. █ Bye."],
    ["The patient called. Mr. Li, our patient, is divorcing and moving to a hotel.", "The patient called. █"],
    ["Our patient is divorced. Lunch is at one. She moved to a hotel.", "█ Lunch is at one. █"],
    ["Hello\\nThe patient moved to a hotel after the divorce\\nBye", "Hello\\n█\\nBye"],
    ["The patient likes the hotel.", "The patient likes the hotel."],
  ])("redacts only the sentences that state it in %j", (text, expected) => {
    expect(hide(spec, text)).toBe(expected);
  });

  it("does not add up words that are far apart", () => {
    const text = ["patient", "divorce", "hotel"].join(" filler".repeat(70) + " ");
    expect(hide(spec, text)).toBe(text);
  });
});

describe("redaction", () => {
  it("leaves no part of overlapping matches", () => {
    const matches = [
      { label: "b", start: 3, end: 8 },
      { label: "a", start: 1, end: 5 },
      { label: "a", start: 4, end: 6 },
    ];
    expect(redact("0123456789", matches)).toBe("0[redacted:a][redacted:b]89");
  });

  it("never splits a surrogate pair", () => {
    expect(hide({ values: ["\ud83d"] }, "a 😀 b")).toBe("a █ b");
  });
});

it("keeps scans apart that take turns", () => {
  const matcher = compileLabels([
    { name: "x", values: [84500, "José"], patterns: ["k\\d+"], facts: ["Ada owes rent."] },
  ]);
  const texts = ["Jos%C3%A9 has 84,500. ", "Ada owes the rent. é k12. "].map((text) => text.repeat(3000));
  const scans = texts.map((text) => matcher.scan(text));
  const results = [];
  while (!results[0] || !results[1]) scans.forEach((scan, index) => (results[index] ??= scan.next().value));
  expect(results).toEqual(texts.map((text) => matcher.find(text)));
  expect(results.map((matches) => matches.length)).toEqual([6000, 6000]);
});
