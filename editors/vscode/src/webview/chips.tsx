import type { Chip } from '../shared/items';
import { Icon, IconButton } from './controls';
import { act } from './host';

export function ChipView({ chip, remove }: { chip: Chip; remove?: () => void }) {
  const { label, icon, path, line, image } = chip;
  const face = (
    <>
      {image ? <img src={image} alt="" /> : <Icon name={icon} />}
      <span class="clip">{label}</span>
    </>
  );
  return (
    <span class="chip" title={path ?? label}>
      {path ? (
        <button type="button" class="face" onClick={() => act('open', path, line)}>
          {face}
        </button>
      ) : (
        <span class="face">{face}</span>
      )}
      {remove && <IconButton icon="close" label={`Remove ${label}`} onClick={remove} />}
    </span>
  );
}
