// The parts of the JSON report that render.js shows. See docs/report.md.

type Verdict = "AC" | "WA" | "TLE" | "MLE" | "OLE" | "RE" | "CE" | "JE" | "SKIP";

/** What an element can hold. A false value is left out. */
type Child = Node | string | false | null | undefined;

interface Limits {
  time_ms: number;
  wall_ms: number;
  memory_kib: number;
}

interface Scoring {
  objective: string;
  groups: { name: string; points?: number }[];
}

/** What a result has if its problem is scored. */
interface Scores {
  score?: number;
  groups?: { name: string; score: number; unscored?: boolean; blocked?: string }[];
}

interface Mark {
  unit: "points" | "share";
  value: number;
}

interface Run {
  verdict: Verdict;
  cpu_ms: number;
  wall_ms: number;
  memory_kib: number;
  superseded?: boolean;
}

interface DiffLine {
  side: string;
  line: number;
  text: string;
}

interface Detail {
  input: { name: string; value: string }[] | null;
  expected?: string;
  got?: string;
  diff?: DiffLine[];
  transcript?: string;
  output?: string;
  stderr?: string;
  /** The crash, as text. */
  trace?: string;
}

interface CaseResult {
  name: string;
  verdict: Verdict;
  cpu_ms: number;
  wall_ms: number;
  memory_kib: number;
  cached: boolean;
  message?: string;
  mark?: Mark;
  memory_is_bound?: boolean;
  passes_with?: { ignore_case?: boolean; tolerance?: number };
  near_miss?: boolean;
  borderline?: boolean;
  unstable?: boolean;
  runs?: Run[];
  detail?: Detail;
}
