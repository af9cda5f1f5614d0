import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../controls';

export interface Choice {
  label: string;
  detail?: string | null | undefined;
  icon?: string;
  pick: () => void;
}

/** The selection in a list that a text field steers. */
export function useMenu(id: string, choices: Choice[], close: () => void, start = 0) {
  const [moved, setMoved] = useState<{ index: number; label: string | undefined }>();
  // A selection does not carry over to another list.
  const selected = moved && choices[moved.index]?.label === moved.label ? moved.index : start;
  const onKey = (event: KeyboardEvent): boolean => {
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1 }[event.key];
    const index = (selected + (step ?? 0)) % choices.length;
    if (event.isComposing || event.shiftKey) return false;
    if (event.key === 'Escape') close();
    else if (choices.length === 0) return false;
    else if (step !== undefined) setMoved({ index, label: choices[index]?.label });
    else if (event.key === 'Enter' || event.key === 'Tab') choices[selected]?.pick();
    else return false;
    event.preventDefault();
    return true;
  };
  const aria = choices.length > 0 ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${selected}` } : {};
  return { id, choices, selected, onKey, aria };
}

export function Menu({ menu: { id, choices, selected }, label }: { menu: ReturnType<typeof useMenu>; label: string }) {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.children[selected]?.scrollIntoView({ block: 'nearest' }), [selected]);
  return (
    <ul
      class="menu"
      id={id}
      role="listbox"
      aria-label={label}
      ref={list}
      onMouseDown={(event) => event.preventDefault()}
    >
      {choices.map((choice, index) => (
        <li
          id={`${id}-${index}`}
          role="option"
          aria-selected={index === selected}
          title={choice.detail ?? ''}
          onClick={choice.pick}
        >
          {choice.icon && <Icon name={choice.icon} />}
          <span class="text">
            {choice.label} <span class="detail">{choice.detail}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
