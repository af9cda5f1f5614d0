// The panel's end of the line to the extension.
import type { Actions, FromPanel, ToPanel } from '../shared/panel';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const api = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let lastId = 0;

/** Has the extension do something. It shows any error itself. */
export function act<Name extends keyof Actions>(name: Name, ...args: Parameters<Actions[Name]>): void {
  api.postMessage({ type: 'action', name, args });
}

/** Has the extension do something, and returns the result or the error. */
export function ask<Name extends keyof Actions>(
  name: Name,
  ...args: Parameters<Actions[Name]>
): Promise<ReturnType<Actions[Name]>> {
  const id = ++lastId;
  api.postMessage({ type: 'action', name, args, id });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

export function listen(listener: (message: Exclude<ToPanel, { type: 'reply' }>) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => {
    if (data.type !== 'reply') return listener(data);
    if (data.error === undefined) waiting.get(data.id)?.resolve(data.result);
    else waiting.get(data.id)?.reject(new Error(data.error));
    waiting.delete(data.id);
  });
  api.postMessage({ type: 'ready' });
}
