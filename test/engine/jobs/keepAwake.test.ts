import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { keepAwake } from '../../../electron/engine/jobs/keepAwake.ts';
import { until } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';

test.runIf(process.platform === 'linux')('sleep is held off for as long as a long job lasts', async () => {
  using folder = scratch({
    'systemd-inhibit': '#!/bin/sh\necho "$@" > "$0.new"; mv "$0.new" "$0.held"; cat; rm "$0.held"\n',
  });
  const held = folder.path('systemd-inhibit.held');
  chmodSync(folder.path('systemd-inhibit'), 0o755);
  vi.stubEnv('PATH', `${folder.path()}:${process.env.PATH ?? ''}`);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  {
    using _ = keepAwake();
    vi.runAllTimers().useRealTimers();
    await until(() => existsSync(held));
    expect(readFileSync(held, 'utf8')).toContain('--what=sleep');
  }
  await until(() => !existsSync(held));
});
