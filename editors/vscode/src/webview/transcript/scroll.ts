import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const nearEndPx = 24;

/** Keeps a scrolling element at its end while its content grows, until the user scrolls away. */
export function useFollowEnd<Element extends HTMLElement>() {
  const ref = useRef<Element>(null);
  const following = useRef(true);
  const [away, setAway] = useState(false);

  const toEnd = () => {
    following.current = true;
    ref.current?.scrollTo(0, ref.current.scrollHeight);
  };

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element?.firstElementChild) return;
    let lastTop = 0;
    element.addEventListener('scroll', () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      // Growth also moves the end away, so only a move upwards means that the user has left it.
      if (scrollHeight - scrollTop - clientHeight < nearEndPx) following.current = true;
      else if (scrollTop < lastTop) following.current = false;
      lastTop = scrollTop;
      setAway(!following.current);
    });
    element.addEventListener(
      'wheel',
      ({ deltaY }) => {
        if (deltaY < 0 && element.scrollTop > 0) following.current = false;
      },
      { passive: true },
    );
    const observer = new ResizeObserver(() => {
      if (following.current) toEnd();
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);

  return { ref, away, toEnd };
}
