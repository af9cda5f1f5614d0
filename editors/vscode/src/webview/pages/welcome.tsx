export function Welcome() {
  return (
    <div class="welcome">
      <h2>What shall we work on?</h2>
      <p class="muted">Whatever Hermes changes, you can see it and take it back.</p>
      <dl class="muted">
        <dt>
          <kbd>@</kbd>
        </dt>
        <dd>Add files, symbols or problems</dd>
        <dt>
          <kbd>/</kbd>
        </dt>
        <dd>Run a command or a skill</dd>
      </dl>
    </div>
  );
}
