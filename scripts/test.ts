// Every check. `npm test -- unit browser` runs only the stages named.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { available, findChromium, findElectron, onPath, ROOT } from './tools.ts';

const BINS = {
  prettier: 'prettier/bin/prettier.cjs',
  eslint: 'eslint/bin/eslint.js',
  'vue-tsc': 'vue-tsc/bin/vue-tsc.js',
  vitest: 'vitest/vitest.mjs',
  playwright: '@playwright/test/cli.js',
};

function run([command, ...args]: string[]): void {
  if (spawnSync(command, args, { cwd: ROOT, stdio: 'inherit' }).status !== 0)
    throw new Error(`${[command, ...args].join(' ')} failed`);
}

function tool(name: keyof typeof BINS, ...args: string[]): string[] {
  return [process.execPath, join(ROOT, 'node_modules', BINS[name]), ...args];
}

function checkRecipe(): void {
  const system = onPath('python3', 'python');
  const usable =
    system && spawnSync(system, ['-c', 'import ensurepip, tomllib']).status === 0 ? system : undefined;
  if (!available(usable, 'Python 3.11 or later', 'On Debian: apt-get install python3-venv') || !usable)
    return;
  const models = join(ROOT, 'models');
  const venv = join(ROOT, '.cache', 'venv');
  const python = join(venv, process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  const [libraries, checkers] = ['requirements.txt', 'requirements-check.txt'].map((n) =>
    join(models, 'recipe', n),
  );
  const stamp = join(venv, 'installed');
  const wanted = readFileSync(libraries, 'utf8') + readFileSync(checkers, 'utf8');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
    run([usable, '-m', 'venv', venv]);
    run([python, '-m', 'pip', 'install', '-q', '-r', checkers]);
    // Only their types are read, so gigabytes of CUDA libraries can stay away.
    run([python, '-m', 'pip', 'install', '-q', '--no-deps', '--no-compile', '-r', libraries]);
    writeFileSync(stamp, wanted);
  }
  for (const check of ['ruff check models test', 'ruff format --check models test', 'mypy'])
    run([python, '-m', ...check.split(' ')]);
}

function checkInWindow(project: string): void {
  const headless = process.platform === 'linux' && !process.env.DISPLAY;
  if (headless && !available(onPath('xvfb-run'), 'Xvfb', 'On Debian: apt-get install xvfb xauth')) return;
  const advice = 'Run `npx install-electron` online, or point ELECTRON_OVERRIDE_DIST_PATH at a copy.';
  if (!available(findElectron(), "Electron's binary", advice)) return;
  const screen = headless ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'] : [];
  run([...screen, ...tool('playwright', 'test', `--project=${project}`)]);
}

const STAGES: Record<string, () => void> = {
  lint() {
    run(tool('prettier', '--check', '--log-level=warn', '.'));
    run(tool('eslint', '--max-warnings=0', '.'));
  },
  types() {
    for (const runtime of ['shared', 'electron/engine', 'electron', 'renderer', '.'])
      run(tool('vue-tsc', '-p', runtime));
  },
  recipe: checkRecipe,
  unit: () => run(tool('vitest', 'run')),
  browser() {
    const advice =
      'On Debian: apt-get install chromium. Elsewhere, set CHROMIUM to a Chrome or Edge program.';
    if (available(findChromium(), 'Chromium', advice)) run(tool('playwright', 'test', '--project=browser'));
  },
  desktop: () => checkInWindow('desktop'),
  // These two only when they are named, since they need npm's registry and some gigabytes.
  install: () => checkInWindow('install'),
  windows() {
    const advice = 'Set REDFREE_WINDOWS_NODE to a shell command that runs node.exe under Wine.';
    if (available(process.env.REDFREE_WINDOWS_NODE, "Node's Windows build", advice))
      run(tool('playwright', 'test', '--project=windows'));
  },
};

function runStage(name: string): void {
  const started = Date.now();
  console.log(`\n== ${name}`);
  try {
    if (!Object.hasOwn(STAGES, name)) throw new Error(`The stages are ${Object.keys(STAGES).join(', ')}.`);
    STAGES[name]();
    console.log(`== ${name}: ${Math.round((Date.now() - started) / 1000)} s`);
  } catch (error) {
    console.error(`== ${name} FAILED: ${String(error)}`);
    process.exitCode = 1;
  }
}

if (process.argv.length > 2) process.argv.slice(2).forEach(runStage);
else {
  runStage('unit');
  // The window tests leave a core idle much of the time, which the checks of the source can use.
  const checks = spawn(process.execPath, [import.meta.filename, 'recipe', 'types', 'lint'], {
    stdio: 'inherit',
  });
  const ended = once(checks, 'exit');
  ['browser', 'desktop'].forEach(runStage);
  await ended;
  if (checks.exitCode !== 0) process.exitCode = 1;
}
