// The report as data.go packs it, and as data.js arranges it.

interface Row {
  place: number;
  tied?: boolean;
  solution: string;
  passed: number;
  score?: number;
  of_best?: number;
  total_cpu_ms: number;
  spread_ms?: number;
  worst_cpu_ms: number;
  memory_kib: number;
  ratio?: number;
}

interface Board {
  problem: string;
  order: string;
  rows: Row[];
  advice?: string;
  hardest?: { name: string; failed: number; ran: number }[];
  splits?: { cases: string[]; failing: string[] }[];
  catches?: { solution: string; case: string; verdict: Verdict }[];
}

interface Standing {
  place: number;
  tied?: boolean;
  solver: string;
  solved: number;
  points: number;
  places: number[];
}

interface Change {
  kind: string;
  regression: boolean;
  problem: string;
  solution?: string;
  message: string;
}

interface Gate {
  baseline: string;
  max_slowdown?: number;
  max_memory_growth?: number;
  changes: Change[] | null;
}

interface ProblemInfo {
  name: string;
  signature?: string;
  limits: Limits;
  scoring?: Scoring;
  total_cases: number;
  cases: { name: string; origin?: string; group?: string }[];
}

interface PackedReport {
  from_rank: boolean;
  status: number;
  standings_order: string;
  interrupted?: boolean;
  error?: string;
  wall_ms: number;
  jobs: number;
  time_factor: number;
  repeat: number;
  stop?: "timeouts" | "failure" | "never";
  selection?: { problems?: string[]; files?: boolean; cases?: string[]; language?: string };
  shard?: { index: number; count: number };
  machine: { os: string; arch: string; kernel: string; cpu: string; cores: number };
  sandbox: { mode: string; enforced: string[] | null; not_enforced: string[] | null };
  warnings?: string[];
  gate?: Gate;
  ranking: { boards: Board[]; standings?: Standing[] };
  problems: ProblemInfo[];
}

interface PackedExtra {
  m?: number;
  k?: Mark;
  c?: number;
  r?: [verdict: Verdict, cpu: number, wall: number, memory: number, superseded: number][];
  d?: { i?: number[][]; d?: number[][]; t: number[] };
}

type PackedCase = [position: number, verdict: Verdict | "", time: number, wall: number, memory: number, flags: number, extra?: PackedExtra];

interface Result {
  problem: string;
  solution: string;
  language: string;
  verdict: Verdict;
  as_expected: boolean;
  fails_run: boolean;
  known: boolean;
  regressions?: string[];
  broken: boolean;
  expect: Verdict[] | null;
  permit?: Verdict[];
  expect_score?: { least?: number; most?: number };
  score?: number;
  groups?: Scores["groups"];
  limits: Limits;
  message?: string;
  compiler_output?: string;
  tools?: string[];
  notes?: string[];
  cases: PackedCase[];
}

/** One solution on one case. */
interface Cell {
  position: number;
  verdict: Verdict;
  time: number;
  wall: number;
  memory: number;
  flags: number;
  extra?: PackedExtra;
}

interface Solution {
  problem: Problem;
  result: Result;
  row: Row;
  /** Its path, without the folders that all the problem's solutions share. */
  label: string;
  /** By position among the problem's cases. */
  cells: (Cell | undefined)[];
  ran: Cell[];
}

/** One case, across the solutions. */
interface Case {
  position: number;
  name: string;
  failures: number;
  slowest: number;
}

interface Problem {
  info: ProblemInfo;
  board: Board;
  solutions: Solution[];
  cases: Case[];
}

interface Column<T> {
  title: string;
  show(item: T): Child;
  /** An item without a key comes last, whichever way the column is sorted. */
  key(item: T): number | string | undefined;
  numeric?: boolean;
  largestFirst?: boolean;
}

/** A part of a problem's view that follows the filters and the order. */
interface Panel {
  element: HTMLElement;
  show(solutions: Solution[], cases: Case[]): void;
}
