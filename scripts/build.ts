import { build as buildDesktop } from 'electron-vite';
import { build } from 'vite';

await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node24',
    outDir: 'dist/engine',
    rolldownOptions: {
      input: {
        cli: 'electron/engine/cli/main.ts',
        desktop: 'electron/engine/api/desktop.ts',
        worker: 'electron/engine/jobs/worker.ts',
      },
    },
  },
});
await buildDesktop({ logLevel: 'warn' });
