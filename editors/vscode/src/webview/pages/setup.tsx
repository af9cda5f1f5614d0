import { useState } from 'preact/hooks';
import type { Provider, SetupStatus } from '../../shared/extensions';
import { messageOf } from '../../shared/wording';
import { Button, Icon } from '../controls';
import { act, ask } from '../host';

/** Leads through choosing a provider and entering its key. */
export function SetupPage({ status }: { status: SetupStatus }) {
  const [provider, setProvider] = useState(status.providers[0]);
  const [testing, setTesting] = useState(false);
  const [problem, setProblem] = useState('');

  const save = async (form: HTMLFormElement) => {
    const entries = [...new FormData(form)].map(([name, value]) => [name, (value as string).trim()] as const);
    setTesting(true);
    setProblem('');
    try {
      await ask('saveSetup', {
        provider: provider?.id ?? '',
        ...Object.fromEntries(entries.filter(([, value]) => value)),
      });
    } catch (error) {
      setProblem(messageOf(error));
    }
    setTesting(false);
  };

  return (
    <form
      class="page"
      aria-label="Set up a model"
      onSubmit={(event) => {
        event.preventDefault();
        void save(event.currentTarget);
      }}
    >
      <h2>Connect a model</h2>
      <p class="muted">
        Use a hosted provider or your own server. The key is kept in your Hermes home, and goes only to that provider.
      </p>
      <label>
        Provider
        <select
          class="field"
          onChange={({ currentTarget }) => setProvider(status.providers[currentTarget.selectedIndex])}
        >
          {status.providers.map(({ id, name }) => (
            <option value={id}>{name}</option>
          ))}
        </select>
      </label>
      {provider && <Fields key={provider.id} provider={provider} />}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <button class="button primary" disabled={testing}>
        {testing && <Icon name="loading codicon-modifier-spin" />} {testing ? 'Testing…' : 'Test and save'}
      </button>
      <Button look="quiet" onClick={() => act('closeSetup')}>
        Not now
      </Button>
    </form>
  );
}

function Fields({ provider: { needsKey, needsBaseUrl, defaultBaseUrl, defaultModel } }: { provider: Provider }) {
  return (
    <>
      {(needsBaseUrl || !needsKey) && (
        <label>
          Address
          <input class="field" name="baseUrl" type="url" required={needsBaseUrl} defaultValue={defaultBaseUrl} />
        </label>
      )}
      <label>
        API key {!needsKey && <span class="muted">if the server wants one</span>}
        <input class="field" name="key" type="password" autocomplete="off" />
      </label>
      <label>
        Model
        <input class="field" name="model" spellcheck={false} defaultValue={defaultModel} />
      </label>
    </>
  );
}
