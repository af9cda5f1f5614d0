import { replacements, type Replacement } from './text-edits';

const recentMs = 3000;

/**
 * What the server has read of one document. A write does not say which read it builds on, and reads overlap (the
 * review's with an edit's), so a write is checked against every recent one.
 */
export class Reads {
  private reads: { text: string; time: number }[] = [];

  add(text: string): void {
    this.reads = [...this.recent().filter((read) => read.text !== text), { text, time: Date.now() }];
  }

  /** Whether the edits would change lines that the user has typed in since a read. */
  crossTyping(edits: Replacement[], now: string, unsaved: boolean): boolean {
    const last = this.reads.at(-1);
    if (last?.text !== now) return last !== undefined || unsaved;
    // A saved document differs from older reads because it was reloaded.
    if (!unsaved) return false;
    const typing = this.recent().flatMap(({ text }) => replacements(now, text));
    return typing.some((typed) => edits.some((edit) => overlap(typed, edit)));
  }

  /** Includes the last read, however old. */
  private recent() {
    return this.reads.filter((read) => read === this.reads.at(-1) || Date.now() - read.time < recentMs);
  }
}

/** An insertion is taken to cover the character after it. */
function overlap(a: Replacement, b: Replacement): boolean {
  return a.start < Math.max(b.end, b.start + 1) && b.start < Math.max(a.end, a.start + 1);
}
