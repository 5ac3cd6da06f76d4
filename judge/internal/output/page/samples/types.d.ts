interface FileScore {
  samples: string;
  tasks: number;
  judged: number;
  pass_at_k: Record<string, number>;
  interval_95: Record<string, [number, number]>;
  pass_at_k_range?: Record<string, [number, number]>;
}

interface ScoreSummary {
  scores: FileScore[];
  leads: string[] | null;
  notes: string[] | null;
}

interface Sample {
  /** Its place in the run. */
  number: number;
  file: number;
  task: string;
  passed: boolean;
  verdict: Verdict;
  /** The verdict of a failure, with its cause if that is known. */
  failure: string;
}

interface Task {
  name: string;
  /** The samples of each file. */
  cells: Sample[][];
}

declare class DecompressionStream extends TransformStream {
  constructor(format: string);
}
