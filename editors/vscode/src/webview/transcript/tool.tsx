import type { ToolKind } from '@agentclientprotocol/sdk';
import { useState } from 'preact/hooks';
import type { ToolItem } from '../../shared/items';
import { total } from '../../shared/wording';
import { Counts, Icon, IconButton } from '../controls';
import { act } from '../host';
import { Markdown } from '../markdown/markdown';
import { ApprovalForm, runsCommand } from './approval';
import { Diff } from './diff';
import { useFollowEnd } from './scroll';
import { visible } from './visible';

const icons: Partial<Record<ToolKind, string>> = {
  read: 'eye',
  edit: 'edit',
  delete: 'trash',
  move: 'arrow-right',
  search: 'search',
  execute: 'terminal',
  think: 'checklist',
  fetch: 'globe',
};

export function Tool({ item }: { item: ToolItem }) {
  const { id, tool, title, status, location, command, output, note, diffs, approval, rejected } = item;
  const [chosen, choose] = useState<boolean>();
  const hasBody = Boolean(command ?? (output || note)) || diffs.length > 0;
  const worthSeeing = diffs.length > 0 || (output !== '' && (tool === 'execute' || status === 'failed'));
  const open = approval !== undefined || (hasBody && (chosen ?? (worthSeeing && !rejected)));
  const [single] = diffs.length === 1 ? diffs : [];
  const openFile = () => location && act('open', location.path, location.line ?? undefined);
  return (
    <section class={`tool${open ? ' open' : ''}${approval ? ' asking' : ''}`} aria-label={title} data-name={item.name}>
      <header>
        <button
          type="button"
          class="main"
          title={title}
          aria-expanded={hasBody ? open : undefined}
          onClick={() => (hasBody ? choose(!open) : openFile())}
        >
          <Status item={item} />
          <span class={runsCommand(item) && !approval ? 'clip mono' : 'clip'}>
            {approval && runsCommand(item) ? 'Run this command?' : visible(title)}
          </span>
          {rejected ? <span class="muted">· rejected</span> : diffs.length > 0 && <Counts {...total(diffs)} />}
        </button>
        <span class="on-hover">
          {single && (
            <IconButton icon="diff" label="Open the diff" onClick={() => act('openToolDiff', id, single.path)} />
          )}
          {location && <IconButton icon="go-to-file" label="Open the file" onClick={openFile} />}
        </span>
      </header>
      {open && (
        <>
          {command && !approval && (chosen ?? command !== title) && <pre class="command">{visible(command)}</pre>}
          {note && <Markdown key={note} text={note} />}
          {diffs.map((diff) => (
            <Diff key={diff.path} diff={diff} named={!single} open={() => act('openToolDiff', id, diff.path)} />
          ))}
          {output && <Output text={output} />}
          {approval && <ApprovalForm item={item} approval={approval} />}
        </>
      )}
    </section>
  );
}

function Status({ item: { tool, status, approval, rejected } }: { item: ToolItem }) {
  if (rejected) return <Icon name="circle-slash" />;
  if (status === 'failed') return <Icon name="error" label="Failed" />;
  if (status === 'completed' || approval) return <Icon name={icons[tool] ?? 'tools'} />;
  return <Icon name="loading codicon-modifier-spin" label="Running" />;
}

function Output({ text }: { text: string }) {
  return (
    <div class="output" role="group" aria-label="Output" tabIndex={0} ref={useFollowEnd<HTMLDivElement>().ref}>
      <pre>{text}</pre>
    </div>
  );
}
