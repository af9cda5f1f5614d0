import type { Item } from '../shared/items';

const longest = 600;

/** Tells a screen reader what matters, instead of every chunk of a stream. */
export function Announcer({ items, running }: { items: Item[]; running: boolean }) {
  return (
    <div class="unseen" role="status">
      {announcement(items.at(-1), running).slice(0, longest)}
    </div>
  );
}

function announcement(last: Item | undefined, running: boolean): string {
  if (last?.kind === 'tool' && last.approval) {
    return `Approval needed: ${last.title}. Alt+Shift+Y allows, Alt+Shift+N rejects.`;
  }
  if (last?.kind === 'question' && last.answer === undefined) return `Hermes asks: ${last.message}`;
  if (running) return 'Hermes is working.';
  return last && 'text' in last ? `Hermes: ${last.text}` : '';
}
