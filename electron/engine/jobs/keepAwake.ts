// Keeps the machine from sleeping where there is no window to ask it. The screen may still lock.
import { spawn, type ChildProcess } from 'node:child_process';

/** No machine goes to sleep this soon after someone has started a job. */
const AFTER_MS = 30_000;

const WINDOWS =
  "(Add-Type -PassThru -Name Power -MemberDefinition ('[DllImport(' + [char]34 + 'kernel32' + [char]34 + ')] " +
  "public static extern int SetThreadExecutionState(int flags);'))::SetThreadExecutionState(0x80000001); [Console]::In.ReadToEnd()";

/** Each command blocks sleep until its stdin closes, which also happens if this process dies. */
const HOLDERS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['systemd-inhibit', '--what=sleep', '--who=Redfree', '--why=A job is running', 'cat'],
  darwin: ['caffeinate', '-i', 'cat'],
  win32: ['powershell', '-NoProfile', '-Command', WINDOWS],
};

export function keepAwake(): Disposable {
  const [command, ...args] = HOLDERS[process.platform] ?? [];
  let holder: ChildProcess | undefined;
  const timer = setTimeout(() => {
    // A machine without the program, as a cluster's often is, has no sleep to hold off.
    if (command)
      holder = spawn(command, args, { stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true }).on(
        'error',
        () => undefined,
      );
  }, AFTER_MS).unref();
  return {
    [Symbol.dispose]() {
      clearTimeout(timer);
      holder?.stdin?.destroy();
    },
  };
}
