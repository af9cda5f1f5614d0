import { useLayoutEffect, useRef } from 'preact/hooks';
import type { DiffLine, DiffView } from '../../shared/items';
import { Button, Counts, FileName } from '../controls';
import { highlight } from '../markdown/highlight';
import { sanitize } from '../markdown/sanitize';
import { visible } from './visible';

const tags = { added: 'ins', removed: 'del', context: 'div', gap: 'div' } as const;

export function Diff({ diff, named, open }: { diff: DiffView; named: boolean; open: () => void }) {
  const language = diff.path.slice(diff.path.lastIndexOf('.') + 1);
  return (
    <div class="diff">
      {named && (
        <div class="row">
          <button type="button" class="main" onClick={open}>
            <FileName label={diff.label} />
            <Counts {...diff} />
          </button>
        </div>
      )}
      <div class="lines" role="group" tabIndex={0} aria-label={`Changes to ${diff.label}`}>
        {diff.lines.map((line) => (
          <Line {...line} language={language} />
        ))}
      </div>
      {diff.cut && (
        <Button look="quiet" onClick={open}>
          This is only a part. Open the whole diff
        </Button>
      )}
    </div>
  );
}

function Line({ kind, text, language }: DiffLine & { language: string }) {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const code = visible(text);
    const html = highlight(code, language);
    element.current?.replaceChildren(html ? sanitize(`<span>${html}</span>`) : code);
  }, [text, language]);
  const Tag = tags[kind];
  return (
    <Tag class={`line ${kind}`}>
      <span ref={element} />
    </Tag>
  );
}
