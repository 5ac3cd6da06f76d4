// What the arena's server sends.

interface Field {
  name: string;
  value: string;
}

interface ProblemSummary {
  name: string;
  kind: string;
  limits: string;
  verdict?: Verdict;
}

interface Prose {
  tag?: string;
  text?: string;
  attributes?: Record<string, string>;
  file?: string;
  children?: Prose[];
}

interface Problem extends ProblemSummary {
  title: string;
  key: string;
  is_class: boolean;
  terms: string;
  cases: string;
  statement: Prose[] | null;
  examples: { name: string; fields: Field[] }[];
  languages: { name: string; skeleton: string }[];
  language: string;
  has_inputs: boolean;
  input: string;
}

interface Crash {
  cause: string;
  frames?: { file: string; line: number; source: string }[];
}

interface Detail {
  crash?: Crash;
}

interface Diagnosis {
  case: string;
  crash?: Crash;
  note?: string;
}

interface Result extends Scores {
  verdict: Verdict;
  message?: string;
  compiler_output?: string;
  notes?: string[];
  limits: Limits;
  diagnosis?: Diagnosis;
  cases: CaseResult[];
}

interface Trial {
  result: CaseResult;
  compared: boolean;
  output: string;
  answer: string;
  reference?: string;
  invalid?: string;
  fault?: string;
  compiler_output?: string;
}

interface News {
  ahead?: number;
  started?: { cases: { name: string }[]; limits: Limits; scoring?: Scoring };
  built?: boolean;
  case?: CaseResult;
  result?: Result;
  trial?: Trial;
  diagnosis?: Diagnosis;
  error?: string;
  done?: boolean;
}

interface StoredSubmission {
  submission: Submission;
  result?: Result;
  scoring?: Scoring;
  changes?: { cases: string[]; added: number; terms: boolean };
  error?: string;
}

interface Submission {
  id: string;
  time: string;
  language: string;
  verdict: Verdict;
  passed: number;
  cases: number;
  score?: number;
  source: string;
}

// A draft's text, with the fields of the Draft that say what the server may have.
interface Unsaved {
  text: string;
  base: string | null;
  sent: string | null;
}
