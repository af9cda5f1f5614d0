import hljs from 'highlight.js/lib/common';

/** Longer code is shown plain: colouring it would stall typing. */
const maxLength = 20_000;

export function isLanguage(name: string): boolean {
  return hljs.getLanguage(name) !== undefined;
}

/** Returns code as HTML, or nothing if it is to be shown plain. */
export function highlight(code: string, language: string): string {
  if (code.length > maxLength || !isLanguage(language)) return '';
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}
