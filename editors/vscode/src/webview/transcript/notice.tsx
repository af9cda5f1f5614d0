import type { NoticeItem, SummaryItem } from '../../shared/items';
import { Icon, IconButton } from '../controls';
import { act } from '../host';
import { Markdown } from '../markdown/markdown';

export function Notice({ item }: { item: NoticeItem | SummaryItem }) {
  if (item.kind === 'summary') {
    return (
      <div class="notice summary">
        <Icon name={item.complete ? 'history' : 'warning'} />
        <Markdown text={item.text} />
      </div>
    );
  }
  return (
    <div class={`notice ${item.severity}`}>
      <Icon name={item.severity} label={item.severity} />
      <p>{item.text}</p>
      {item.severity !== 'info' && <IconButton icon="output" label="Show the log" onClick={() => act('run', 'log')} />}
    </div>
  );
}
