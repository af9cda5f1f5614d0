import type { Obstacle, panelCommands } from '../../shared/panel';
import { Button } from '../controls';
import { act } from '../host';

const pages: Record<Obstacle['kind'], { title: string; buttons: [keyof typeof panelCommands, string][] }> = {
  untrusted: { title: 'This workspace is not trusted', buttons: [['trust', 'Manage workspace trust']] },
  noFolder: { title: 'No folder is open', buttons: [['openFolder', 'Open a folder']] },
  server: {
    title: 'Hermes is not running',
    buttons: [
      ['restart', 'Try again'],
      ['settings', 'Open the setting'],
      ['log', 'Show the log'],
    ],
  },
};

export function ObstaclePage({ obstacle }: { obstacle: Obstacle }) {
  const { title, buttons } = pages[obstacle.kind];
  return (
    <main class="page" role="alert">
      <h2>{title}</h2>
      <p>{obstacle.message}</p>
      {buttons.map(([command, label], index) => (
        <Button look={index === 0 ? 'primary' : 'secondary'} onClick={() => act('run', command)}>
          {label}
        </Button>
      ))}
    </main>
  );
}
