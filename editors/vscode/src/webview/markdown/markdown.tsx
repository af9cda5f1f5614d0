import { useLayoutEffect, useRef } from 'preact/hooks';
import { renderGrowing } from './blocks';
import { enhance } from './enhance';
import { sanitize } from './sanitize';

/** After each drawing, this many times its cost is left to typing and scrolling. */
const restFactor = 5;

/** Draws Markdown. Its text may only grow; give it a new key for another text. */
export function Markdown({ text }: { text: string }) {
  const element = useRef<HTMLDivElement>(null);
  const drawn = useRef({ length: 0, open: [] as ChildNode[], restUntil: 0 });

  useLayoutEffect(() => {
    const draw = () => {
      const start = performance.now();
      const { settled, settledLength, open } = renderGrowing(text.slice(drawn.current.length));
      const tail = enhance(sanitize(open));
      const openNodes = [...tail.childNodes];
      for (const node of drawn.current.open) node.remove();
      if (settled) element.current?.append(enhance(sanitize(settled)));
      element.current?.append(tail);
      const end = performance.now();
      const length = drawn.current.length + settledLength;
      drawn.current = { length, open: openNodes, restUntil: end + (end - start) * restFactor };
    };
    const rest = drawn.current.restUntil - performance.now();
    if (rest <= 0) return draw();
    const timer = setTimeout(draw, rest);
    return () => clearTimeout(timer);
  }, [text]);

  return <div class="markdown" ref={element} />;
}
