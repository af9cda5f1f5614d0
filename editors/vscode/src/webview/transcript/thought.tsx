import { useState } from 'preact/hooks';
import { Fold } from '../controls';
import { Markdown } from '../markdown/markdown';
import { useFollowEnd } from './scroll';

/** The model's reasoning: open while it arrives, folded afterwards. */
export function Thought({ text, live }: { text: string; live: boolean }) {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? live;
  return (
    <div class="thought muted">
      <Fold open={open} toggle={() => choose(!open)}>
        {live ? 'Thinking' : 'Thought'}
      </Fold>
      {open && (live ? <Arriving text={text} /> : <Markdown text={text} />)}
    </div>
  );
}

function Arriving({ text }: { text: string }) {
  return (
    <div class="arriving" ref={useFollowEnd<HTMLDivElement>().ref}>
      <Markdown text={text} />
    </div>
  );
}
