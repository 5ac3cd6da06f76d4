// The report as data.go packs it, and as data.js arranges it.

interface Row {
  place: number;
  tied?: boolean;
  solution: string;
  passed: number;
  cases: number;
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
  relative?: boolean;
  rows: Row[];
  advice?: string;
  notes?: string[];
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
  cases?: string[];
  figures?: Figure[];
  old_names?: string[];
  message: string;
}

interface Figure {
  before: number;
  after: number;
}

/** One way in which one cell is worse than in the baseline. */
interface Regression {
  solution: Solution;
  cell: Cell;
  isFailure: boolean;
  what: string;
  /** The kind of its change. */
  kind: string;
  figure?: Figure;
}

interface CaseScore {
  points: number;
  best: number;
  /** The points against the best, from 0 to 1. */
  share: number;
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
  gate_summary?: string;
  has_winner: boolean[];
  entrants?: { name: string; notes?: string[] }[];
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
  p?: CaseResult["passes_with"];
  s?: [points: number, best: number, share: number];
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
  reason?: string;
  as_expected: boolean;
  fails_run: boolean;
  known: boolean;
  regressions?: string[];
  broken: boolean;
  again: string;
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
  /** Only a pass has one, and only in a problem that has marks. */
  score?: CaseScore;
  regressions?: Regression[];
  /** Whether it is an unexpected failure that is no regression. */
  known?: boolean;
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
  group: string;
  failures: number;
  slowest: number;
}

interface Problem {
  info: ProblemInfo;
  board: Board;
  solutions: Solution[];
  cases: Case[];
  /** Whether a checker gave some case a score. */
  hasMarks: boolean;
  solutionsByName: Map<string, Solution>;
  /** Of the cases, by name. */
  positions: Map<string, number>;
  fitLabel(label: string): HTMLElement;
  fitCase(name: string): HTMLElement;
}

/** A figure by which two passes are compared. */
interface Measure {
  title: string;
  lowerWins: boolean;
  of(cell: Cell): number;
  format(figure: number): string;
  /** A gap below either of these counts as level. */
  noise?: { share: number; least: number };
  /** The flag of a cell whose true figure may be lower. */
  unsure?: number;
}

/** A solution and its rival on one case. */
interface Pair {
  name: string;
  solution: Solution;
  own: Cell;
  rival: Solution;
  other: Cell;
  /** The gap as a share of the larger figure, from -1 to 1. */
  lead: number;
  /** -1 for a loss, 0 for level and 1 for a win. */
  outcome: number;
  /** Whether either failed, so that the figures do not count. */
  byVerdict: boolean;
}

/** A part of a problem's view that follows the filters and the order. */
interface Panel {
  element: HTMLElement;
  show(solutions: Solution[], cases: Case[]): void;
}
