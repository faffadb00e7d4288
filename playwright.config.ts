import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/tools.ts';

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];
const use = {
  viewport: { width: 1366, height: 768 },
  actionTimeout: 30_000,
  launchOptions: { executablePath: findChromium(), args: OFFLINE },
};

export default defineConfig({
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  forbidOnly: true,
  projects: [
    { name: 'browser', testDir: 'test/e2e/browser', use },
    { name: 'desktop', testDir: 'test/e2e/desktop' },
    { name: 'install', testDir: 'test/e2e/install' },
    { name: 'windows', testDir: 'test/e2e/windows' },
    { name: 'bench', testDir: 'test/bench', use },
  ],
});
