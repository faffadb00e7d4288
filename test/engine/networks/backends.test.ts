import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Analysts } from '../../../electron/engine/jobs/analysts.ts';
import { rankBackends, type Backend } from '../../../electron/engine/jobs/chooseBackend.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { bestFirst } from '../../../electron/engine/networks/backends.ts';
import { readVerdict } from '../../../electron/engine/networks/verdict.ts';
import { available, findChromium } from '../../../scripts/tools.ts';
import { scratch } from '../../support/files.ts';
import { bundled } from '../../support/unseenCamera.ts';

const browser = findChromium();
const swiftShader = ['/usr/lib/chromium', ...(browser ? [dirname(realpathSync(browser))] : [])]
  .map((folder) => join(folder, 'vk_swiftshader_icd.json'))
  .find((path) => existsSync(path));
const onSwiftShader = test.runIf(
  available(swiftShader, "Chromium's SwiftShader", 'On Debian: apt-get install chromium'),
);

/** A software driver in place of any card, and a verdict of the test's own. */
function softwareCard() {
  const folder = scratch();
  vi.stubEnv('VK_ICD_FILENAMES', swiftShader);
  vi.stubEnv('REDFREE_CACHE', folder.path());
  return folder;
}
afterEach(() => vi.unstubAllEnvs());

onSwiftShader("WebGPU prepares an input and runs a network to the recipe's values", async () => {
  using _ = softwareCard();
  using worker = new WorkerProcess(undefined, { backend: 'webgpu' });
  await expect(worker.run('quickCheck')).resolves.toBeUndefined();
});

onSwiftShader('a slow driver is not used, and the verdict is kept', async () => {
  using _ = softwareCard();
  const ranked = await rankBackends();
  expect(ranked.map(({ backend }) => backend)).not.toContain('webgpu');
  expect(ranked[0].reason).toMatch(/webgpu cannot be used: it is too slow/);
  expect(await rankBackends()).toEqual(ranked);
});

onSwiftShader('when a card fails in mid-batch, its photo and the rest go on without it', async () => {
  using _ = softwareCard();
  const heard: Backend[] = [];
  using analysts = new Analysts(
    (backend) => heard.push(backend),
    () =>
      Promise.resolve([
        { backend: 'webgpu', reason: '' },
        { backend: 'wasm', reason: '' },
      ]),
  );
  const ask = (worker: WorkerProcess) => worker.run('backend').then((backend) => ({ backend }));
  expect(await analysts.analyse(0, bundled, ask)).toMatchObject({ backend: 'webgpu' });
  // A bad file is no fault of the card's.
  expect(
    await analysts.analyse(0, bundled, (worker) => worker.run('analyseFile', 'nowhere', '', bundled)),
  ).toMatch(/no longer there/);
  const crashing = (worker: WorkerProcess) => {
    if (heard.length === 1) process.kill(worker.pid ?? NaN, 'SIGKILL');
    return ask(worker);
  };
  expect(await analysts.analyse(0, bundled, crashing)).toMatchObject({ backend: 'wasm' });
  expect(await analysts.analyse(1, bundled, ask)).toMatchObject({ backend: 'wasm' });
  expect([heard, readVerdict()]).toMatchObject([
    [{ backend: 'webgpu' }, { backend: 'wasm', tookOver: true }],
    null,
  ]);
});

test('TensorFlow is preferred while it is within a fifth of the fastest', () => {
  const best = (native: number) =>
    bestFirst([
      { backend: 'wasm', milliseconds: 500 },
      { backend: 'onnx', milliseconds: 100 },
      { backend: 'native', milliseconds: native },
    ]).map(({ backend }) => backend);
  expect([best(119), best(121)]).toEqual([
    ['native', 'onnx', 'wasm'],
    ['onnx', 'native', 'wasm'],
  ]);
});
