// Gives sanitised Markdown its behaviour. No element keeps an href, so the only way out is through the extension.
import { act } from '../host';
import { linkTarget, pathTarget, type Target } from './targets';

const longestPath = 300;

export function enhance(fragment: DocumentFragment): DocumentFragment {
  for (const anchor of fragment.querySelectorAll('a')) {
    const target = linkTarget(anchor.getAttribute('href') ?? '');
    anchor.removeAttribute('href');
    if (target) makeLink(anchor, target);
  }
  for (const code of fragment.querySelectorAll<HTMLElement>('code:not(pre code, a code)')) {
    const target = code.textContent.length <= longestPath && pathTarget(code.textContent);
    if (target) makeLink(code, target);
  }
  for (const pre of fragment.querySelectorAll('pre')) addToolbar(pre);
  return fragment;
}

function makeLink(element: HTMLElement, { target, line }: Target): void {
  Object.assign(element, { role: 'link', tabIndex: 0, title: target });
  element.onclick = () => act('open', target, line);
  element.onkeydown = ({ key }) => {
    if (key === 'Enter') element.click();
  };
}

function addToolbar(pre: HTMLElement): void {
  const code = pre.textContent.replace(/\n$/, '');
  const frame = Object.assign(document.createElement('div'), { className: 'code-block' });
  const toolbar = Object.assign(document.createElement('div'), { className: 'toolbar on-hover' });
  toolbar.append(
    button('insert', 'Insert at cursor', () => act('insert', code)),
    button('copy', 'Copy', () => act('copy', code)),
  );
  pre.replaceWith(frame);
  frame.append(pre, toolbar);
}

function button(icon: string, label: string, onclick: () => void): HTMLElement {
  const element = Object.assign(document.createElement('button'), {
    className: 'icon',
    title: label,
    ariaLabel: label,
    onclick,
  });
  element.append(Object.assign(document.createElement('span'), { className: `codicon codicon-${icon}` }));
  return element;
}
