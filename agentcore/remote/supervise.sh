# Read by sh from a client's input, after the lines that set the variables
# __hermes_{mark,command,wrapper,shell,terminal} and define __hermes_enter.
# Later lines feed the command's input through descriptor 4. The input's end ends it all.
__hermes_dir=$(mktemp -d) || exit
__hermes_marked() { grep -l "HERMES_ACP_REMOTE=$__hermes_mark" /proc/[0-9]*/environ | cut -d/ -f3; }
__hermes_finish() {
  trap '' HUP PIPE TERM
  exec >/dev/null 2>&1
  __hermes_left=$(__hermes_marked)
  kill -s TERM -- -$$ $__hermes_left
  [ -e "$__hermes_dir/done" ] && [ -z "$__hermes_left" ] || sleep 1
  rm -rf "$__hermes_dir"
  kill -s KILL $(__hermes_marked)
  kill -s KILL -- -$$
}
trap __hermes_finish EXIT
trap exit HUP PIPE TERM
printf %s "$__hermes_command" >"$__hermes_dir/command" && : >"$__hermes_dir/typed0" && mkfifo "$__hermes_dir/input" || exit
__hermes_size=$(wc -c <"$__hermes_dir/command")
command -v bash >/dev/null || __hermes_shell=sh
{
  if (__hermes_enter) >/dev/null; then
    (
      __hermes_enter >/dev/null
      export HERMES_ACP_REMOTE="$__hermes_mark" TERM=dumb
      [ -n "$__hermes_terminal" ] || exec $__hermes_shell -c "$__hermes_wrapper" sh "$__hermes_dir/command"
      export __hermes_shell __hermes_wrapper __hermes_dir __hermes_own="${SHELL:-/bin/sh}"
      SHELL=/bin/sh exec script -qec 'SHELL=$__hermes_own exec $__hermes_shell -c "$__hermes_wrapper" sh "$__hermes_dir/command"' /dev/null
    )
    __hermes_status=$?
  else
    __hermes_status=no-directory
  fi
  : >"$__hermes_dir/done"
  printf '\000%s%s\n' "$__hermes_mark" "$__hermes_status"
  tail -c +$((__hermes_size + 1)) "$__hermes_dir/command"
  printf '\000%s' "$__hermes_mark"
} <"$__hermes_dir/input" 2>&1 &
exec 4>"$__hermes_dir/input"
