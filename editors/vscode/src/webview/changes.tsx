import { useMemo, useState } from 'preact/hooks';
import type { PanelState } from '../shared/panel';
import { count, total } from '../shared/wording';
import { Button, Counts, FileName, Fold, Icon, IconButton } from './controls';
import { act } from './host';

/** The files with changes that await review. */
export function Changes({ files, canUndo }: { files: PanelState['pending']; canUndo: boolean }) {
  const [open, setOpen] = useState(true);
  const rows = useMemo(() => files.map((file) => <Row key={file.path} file={file} />), [files]);
  const undo = canUndo && (
    <IconButton icon="redo" label="Undo the last reject" onClick={() => act('run', 'undoReject')} />
  );
  if (files.length === 0) return null;
  return (
    <section class="shelf" aria-label="Changes to review">
      <header>
        <Fold open={open} toggle={() => setOpen(!open)}>
          <span class="clip">{count(files.length, 'file')}</span>
          {files.length > 1 && !canUndo && <Counts {...total(files)} />}
        </Fold>
        {undo}
        <IconButton icon="diff-multiple" label="Review all changes" onClick={() => act('run', 'reviewAll')} />
        <Button title="Reject all pending changes" onClick={() => act('run', 'rejectAll')}>
          Reject
        </Button>
        <Button look="primary" title="Accept all pending changes" onClick={() => act('run', 'acceptAll')}>
          Accept
        </Button>
      </header>
      {open && <ul>{rows}</ul>}
    </section>
  );
}

function Row({ file }: { file: PanelState['pending'][number] }) {
  const { path, label, created, deleted, withheld } = file;
  return (
    <li class="row">
      <button type="button" class="main" title={withheld} onClick={() => act('openPending', path)}>
        {created && <Icon name="diff-added" label="New" />}
        {deleted && <Icon name="diff-removed" label="Deleted" />}
        {!created && !deleted && <Icon name="diff-modified" label="Changed" />}
        <FileName label={label} />
        <Counts {...file} />
      </button>
      <span class="on-hover">
        <IconButton icon="discard" label={`Reject ${label}`} onClick={() => act('settleFile', 'reject', path)} />
        <IconButton icon="check" label={`Accept ${label}`} onClick={() => act('settleFile', 'accept', path)} />
      </span>
    </li>
  );
}
