interface Column<T> {
  title: string;
  /** What to show in the title's place. */
  heading?: HTMLElement;
  /** Whether it names the row, and so stays in view. */
  isName?: boolean;
  show(item: T): Child;
  /** An item without a key comes last, whichever way the column is sorted. */
  key(item: T): number | string | undefined;
  numeric?: boolean;
  largestFirst?: boolean;
}
