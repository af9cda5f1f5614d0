/** Returns a trigger that runs `work` after a delay, never twice at once, and once more if triggered meanwhile. */
export function coalesce(delayMs: number, work: () => unknown, failed: (error: unknown) => void): () => void {
  let state: 'idle' | 'waiting' | 'running' | 'again' = 'idle';
  const run = async () => {
    state = 'running';
    try {
      await work();
    } catch (error) {
      failed(error);
    }
    const again = (state as string) === 'again';
    state = 'idle';
    if (again) trigger();
  };
  const trigger = () => {
    if (state === 'running') state = 'again';
    if (state !== 'idle') return;
    state = 'waiting';
    setTimeout(() => void run(), delayMs);
  };
  return trigger;
}
