// One editor serves all of these, in order.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { Editor, until } from './editor.ts';
import { patch, run } from './model.ts';

const cart = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function format(amount) {
  return '$' + amount;
}
`;
const quantity = patch('cart.mjs', 'item.price;', 'item.price * item.quantity;');
const editor = new Editor();
const { model } = editor;

/** With SCREENSHOTS set to a folder, the tests leave pictures there, those of the manual among them. */
async function picture(name: string): Promise<void> {
  if (process.env.SCREENSHOTS) await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

before(() => editor.start({ 'cart.mjs': cart, 'notes.txt': 'one\ntwo\n', 'my dir/a.txt': '😀 chosen rest\n' }));
afterEach(({ name }) => picture(`after ${name}`));
after(() => editor.stop());

test('chat draws Markdown, and nothing active', async () => {
  const text =
    '**Yes**, in `cart.mjs:4`.\n\n```js\nconst a = 1;\n```\n\n<b>raw</b> ![x](http://127.0.0.1/x.png) [go](command:x)';
  await editor.send('Hello', { thought: 'Let me see.', text });
  await editor.idle();
  const answer = editor.panel.locator('.agent');
  assert.equal(await answer.locator('.hljs-keyword').innerText(), 'const');
  assert.equal(await answer.locator('b, img, [href], [title^=command]').count(), 0);
  await answer.getByRole('link', { name: 'cart.mjs:4' }).click();
  await editor.page.locator('.statusbar', { hasText: 'Ln 4' }).waitFor();
});

test('reject with a reason, and approve', async () => {
  await editor.send('Totals ignore the quantity', { text: 'The loop adds each price once.', calls: [quantity] });
  await editor.button('Allow').waitFor();
  await picture('vscode-approval');
  await editor.panel.getByLabel('Reason for rejecting').fill('not yet');
  await editor.page.keyboard.press('Enter');
  await editor.idle();
  assert.match(model.heard, /not yet/);
  assert.equal(editor.read('cart.mjs'), cart);

  await editor.send('Make a file', { calls: [run('echo theirs > made.txt')] });
  await editor.button('Edit first').click();
  await editor.panel.getByLabel('Command', { exact: true }).fill('echo mine > made.txt');
  await editor.page.keyboard.press('Alt+Shift+Y');
  await editor.idle();
  assert.equal(editor.read('made.txt'), 'mine\n');
});

test('accept one hunk and reject another', async () => {
  await editor.setMode('Accept edits');
  const cents = patch('cart.mjs', "'$' + amount;", "'$' + amount.toFixed(2);");
  const text = 'Totals now count each `quantity`, and prices show cents.';
  await editor.send('Fix totals and show cents', { calls: [quantity, cents] }, { text });
  await editor.idle();
  const lenses = (label: string) => editor.page.locator('.codelens-decoration a', { hasText: new RegExp(`${label}$`) });
  await until(async () => (await lenses('Accept').count()) === 2);
  await lenses('removed.line').first().click();
  await editor.page.locator('.review-widget', { hasText: 'item.price;' }).waitFor();
  await picture('vscode-review');
  await lenses('Accept').first().click();
  await until(async () => (await lenses('Accept').count()) === 1);
  await lenses('Reject').click();
  await until(() => editor.read('cart.mjs') === cart.replace('item.price', 'item.price * item.quantity'));
});

test('UB-7: restore and redo keep an unsaved hand edit', async () => {
  await editor.open('cart.mjs');
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.type('// mine');
  await editor.panel.locator('.user').last().hover();
  await editor.button('Restore').click();
  await editor.button('Restore both').waitFor();
  await picture('vscode-restore');
  await editor.button('Restore both').click();
  await until(() => editor.read('cart.mjs') === `${cart}// mine`);
  await until(async () => (await editor.panel.inputValue('#prompt')) === 'Fix totals and show cents');
  await editor.button('Redo').click();
  await until(async () => /quantity/.test(await editor.shown()));
  assert.match(await editor.shown(), /\/\/ mine/);
  await editor.panel.locator('.user', { hasText: 'Fix totals' }).waitFor();
});

test('UB-2, UB-8, UB-9: an edit joins unsaved typing, and commands and buffers see each other', async () => {
  await editor.setMode("Don't ask");
  await editor.open('notes.txt');
  await editor.page.keyboard.type('typed\n');
  await editor.send('Edit the notes', { calls: [patch('notes.txt', 'two', 'TWO')] }, { calls: [run('cat notes.txt')] });
  await editor.idle();
  assert.match(model.heard, /typed\\none\\nTWO/);
  await editor.send(
    'Append',
    { calls: [run('echo three >> notes.txt')] },
    { calls: [patch('notes.txt', 'three', '3')] },
  );
  await editor.idle();
  assert.equal(editor.read('notes.txt'), 'typed\none\nTWO\n3\n');
  await until(async () => (await editor.shown()).includes('3'));
});

test('PI-12: an edit takes no focus and no keystroke', async () => {
  const typing = until(async () => (await editor.panel.inputValue('#prompt')) === 'a');
  await editor.send('Edit again', { after: typing, calls: [patch('notes.txt', 'one', 'ONE')] });
  let typed = '';
  while (!editor.read('notes.txt').includes('ONE') || typed.length < 20) {
    await editor.page.keyboard.type('a');
    typed += 'a';
    await typing;
  }
  await editor.idle();
  await editor.page.keyboard.type('z');
  assert.equal(await editor.panel.inputValue('#prompt'), `${typed}z`);
  assert.equal(editor.read('notes.txt'), 'typed\nONE\nTWO\n3\n');
});

test('PI-13: a selection after an emoji, in a folder with a space', async () => {
  await editor.open('a.txt');
  for (const key of ['ArrowRight', 'ArrowRight', 'Control+Shift+ArrowRight']) await editor.page.keyboard.press(key);
  await editor.button('a.txt:1').waitFor();
  await editor.send('Explain');
  await editor.idle();
  assert.match(model.heard, /my dir\/a\.txt#L1:\n```\nchosen\n```/);
});

test('reload brings back the session and the draft', async () => {
  await editor.panel.fill('#prompt', 'unsent @note');
  await editor.panel.getByRole('option', { name: 'notes.txt' }).click();
  await editor.pick('>Hermes: Show History', 'Show History');
  await editor.panel.locator('.history .row').waitFor();
  await picture('vscode-history');
  await editor.pick('>Developer: Reload Window', 'Reload Window');
  await until(() => editor.panel.isDetached());
  await editor.findPanel();
  await editor.panel.locator('.user', { hasText: 'Explain' }).waitFor();
  assert.equal(await editor.panel.inputValue('#prompt'), 'unsent @notes.txt ');
});
