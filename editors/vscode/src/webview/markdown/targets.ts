import { isLanguage } from './highlight';

export interface Target {
  target: string;
  line?: number | undefined;
}

const place = /^(.*?)(?:(?::|#L)(\d+)(?:[:-]L?\d+)*)?$/;

/** Says where a link leads: to the web or to a file. Any other scheme, such as `command:`, leads nowhere. */
export function linkTarget(href: string): Target | undefined {
  if (/^(https?:\/\/|mailto:)/i.test(href)) return { target: href };
  const found = splitLine(decoded(href.replace(/^file:\/\/(?=\/)/, '')));
  return /^([a-z][\w+.-]+:|[/\\]{2}|#|$)/i.test(found.target) ? undefined : found;
}

/** Recognises a path in inline code, such as `src/main.go:12`. */
export function pathTarget(code: string): Target | undefined {
  const found = splitLine(code);
  const [, folder, extension] = /^((?:[A-Z]:)?[/\\]?(?:[\w.@-]+[/\\])*)[\w.-]*\.(\w{1,10})$/.exec(found.target) ?? [];
  return extension && (folder || isLanguage(extension)) ? found : undefined;
}

function splitLine(text: string): Target {
  const [, target = text, line] = place.exec(text) ?? [];
  return { target, line: line ? Number(line) : undefined };
}

function decoded(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
