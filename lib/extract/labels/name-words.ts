import { wordSet } from "./words.ts";

/** Titles that are no other word. */
export const SHORT_TITLES = wordSet("mr mrs ms mx dr prof mme mlle herr frau sra");
/** Titles that count only before a capital: `miss Green` against `miss green lights`. */
export const WORD_TITLES = wordSet(`miss mister madam madame monsieur senor senora doctor professor sir dame lord lady
  rev reverend judge justice officer nurse captain capt sergeant sgt attorney patient client`);
export const GREETINGS = wordSet("dear hi hello hey thanks");
export const PARTICLES = wordSet("al bin binti da de del della den der di dos du el ibn la le st ten ter van von");
export const SUFFIXES = wordSet("jr sr ii iii iv md phd dds dvm esq rn");

/** In a label's or a field's name, these say that the value is a person, or that it is not. */
export const PEOPLE = wordSet(`applicant author beneficiary borrower candidate child client contact customer defendant
  doctor employee guest holder kin member owner parent party patient people person plaintiff spouse student subject
  tenant user victim who witness witnesses`);
export const NAME_FIELDS = wordSet("name names fullname");
export const NAME_KINDS = wordSet("full legal real maiden birth display");
export const NOT_IN_NAMES = wordSet(`and avenue bank center centre clinic co college company corp corporation disease
  disorder for foundation gmbh group holdings hospital inc institute limited llc llp ltd of partners plc road school
  services street syndrome systems the university`);

/** Parts of names such as `Test User` or `Acme Support`, which name nobody by themselves. */
export const STAND_INS = wordSet(`account admin client customer data default demo example guest patient plan premium
  project sample service support system team test user`);

/** Given names that show a value to be a person, whatever its label is called. */
export const GIVEN_NAMES = wordSet(`aaron abdul abigail ada adam adrian ahmed aisha alan albert alejandro alex alexander
  alexandra ali alice alicia alison amanda amir amit amy ana andre andrea andrew angela anita ann anna anne anthony
  antonio arjun arthur ashley barbara ben benjamin beth betty brandon brenda brian bruce bryan carl carlos carmen carol
  caroline catherine charles charlotte chloe chris christian christina christine christopher claire clara craig cynthia
  dana daniel danielle david deborah debra denise dennis diana diane diego dmitri donald donna dorothy douglas dylan
  edward elena elizabeth ellen emily emma eric erin ethan eva fatima fernando francesca francis frank gabriel gary george
  giulia grace gregory hannah hans harold harry hassan heather helen henry hiroshi ian ibrahim ingrid irene isabel ivan
  jack jacob jacqueline james jamie jan jane janet jason javier jean jeffrey jennifer jeremy jessica joan joe john
  jonathan jorge jose joseph joshua joyce juan judith julia julie justin karen kate katherine kathleen keith kelly
  kenneth kevin kimberly kyle larry lars laura lauren leah leila liam linda lisa lucas lucy luis luke marco margaret
  maria marie mario mark martha martin mary matthew megan mei melissa michael michelle miguel mohamed mohammed monica
  muhammad nadia nancy natalie nathan nicholas nicole nina noah olga oliver olivia omar oscar pablo pamela patricia
  patrick paul paula pedro peter philip pierre priya rachel rahul raj raymond rebecca ricardo richard robert roger ronald
  rosa ruth ryan sam samantha samuel sandra sara sarah scott sean sergei sharon simon sofia sophia sophie stephanie
  stephen steve steven susan teresa theresa thomas timothy tom tyler victor vincent walter wei william yuki yusuf zachary
  zoe`);

/** Names that are also everyday words. */
export const EVERYDAY_NAMES = wordSet(`amber angel archer art autumn baker ball banks barber bass bean bell berry best
  bill bird bishop black blue bond booth branch brewer bridge bridges bright brook brooks brown burns bush butler camp
  cannon carol carpenter case cash castle chambers chance charity chase cherry church clay cliff cook cross crystal
  daisy dawn day dean destiny drew duke earl early faith farmer field fields fisher flowers ford forest foster fox frank
  free friend frost gates gene glass gold golden good grace grant gray green grey grove guy hale hall hand hardy head
  heath hill holder holly hood hope horn house hunt hunter iris ivy jack joy key king knight lake lamb lane law lily
  little long love low major mann mark marks marsh mason max meadows melody miles mills min moody moon moss new nick
  noble page park parks pat patience pearl penny pool pope porter post potter power powers price prince ray read reed
  rice rich rivers rob robin rock rose ruby rush rust sage sandy savage sharp shepherd short silver singer sky small
  snow sparks spring stark steel stone storm street strong sue summer summers sun swift wade walker wall walls ward
  waters watts weeks wells white will winter winters wise wolf wood woods young`);

/** Names that have a capital in their other meaning too. */
export const MONTHS_AND_PLACES = wordSet(`april august austin charlotte christian dallas east english french georgia
  houston jan jordan july june london march may north paris south victoria virginia washington west york`);
