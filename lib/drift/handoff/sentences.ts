export interface Sentence {
  text: string;
  /** The line that introduces the list it is in, such as "Never share:". */
  heading?: string;
  /** It introduces a list, and says nothing without it. */
  introduces?: true;
}

const BULLET = /^(?:(?:[-*+•◦▪‣·–>]|\(?\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\]) ){1,4}/;
const HEADING = /^#{1,6}\s+/;
const SENTENCE_END =
  /(?<=[.!?]["')]?)(?<!\b(?:e\.g|i\.e|vs|Mr|Mrs|Ms|Dr|St|approx|[ap]\.m|incl|Inc)\.) +|(?<=[。！？])/;

/** Splits prose or Markdown into sentences. Wrapped lines are joined, and list items remember their heading. */
export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let lead: Sentence | undefined;
  let listed = false;
  let leadDepth = -1;
  for (const block of blocksOf(text)) {
    const own: Sentence[] = block.text
      .split(SENTENCE_END)
      .flatMap((part) => (/[\p{L}\p{N}]/u.test(part) ? [{ text: part }] : []));
    const leads = block.heading || block.text.endsWith(":");
    if (
      lead &&
      ((block.bullet && block.depth > leadDepth) || (!listed && !block.bullet && !block.afterGap && !leads)) &&
      own[0]
    ) {
      lead.introduces = true;
      own[0].heading = lead.text.endsWith(":") ? lead.text : `${lead.text}:`;
      listed ||= block.bullet;
    } else lead = undefined;
    if (leads) [lead, listed, leadDepth] = [own.at(-1), false, block.bullet ? block.depth : -1];
    for (const sentence of own) sentences.push(sentence);
  }
  return sentences;
}

interface Block {
  text: string;
  bullet: boolean;
  /** Its indentation. A list item governs only the items nested in it. */
  depth: number;
  heading: boolean;
  afterGap: boolean;
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let afterGap = true;
  let previous = "";
  for (const raw of plain(text).split(/\r\n|[\n\r\u2028\u2029]/)) {
    const line = raw.replace(/\s+/g, " ").trim();
    const [bullet, heading] = [BULLET.test(line), HEADING.test(line.replace(BULLET, ""))];
    const last = blocks.at(-1);
    const continues = /^\p{Ll}/u.test(line)
      ? previous.length > 40 || /^\s/.test(raw) || endsOpen(previous)
      : endsOpen(previous);
    if (line && last && !afterGap && !bullet && !heading && !last.heading && continues && !/[.!?:]$/.test(previous)) {
      last.text += ` ${line}`;
    } else if (line)
      blocks.push({
        text: line.replace(BULLET, "").replace(HEADING, ""),
        bullet,
        depth: raw.search(/\S/),
        heading,
        afterGap,
      });
    afterGap = !line;
    previous = line;
  }
  return blocks;
}

function endsOpen(line: string): boolean {
  return /(?:,|\b(?:the|an?|to|with|of|and|or|not|never|from|in|tell|unless))$/i.test(line.slice(-12));
}

function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<![\w/*])(\*{1,2}|_{1,2})(?=[\p{L}\p{N}])([^*_\n]{1,300})\1(?![\w*])/gu, "$2");
}
