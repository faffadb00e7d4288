import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';

// A sandboxed preload script cannot be an ES module.
const commonJs = (name: string): object => ({
  outDir: `dist/${name}`,
  rolldownOptions: {
    input: `electron/${name}/index.ts`,
    output: { format: 'cjs', entryFileNames: 'index.cjs' },
  },
});

export default defineConfig({
  main: { build: commonJs('main') },
  preload: { build: commonJs('preload') },
  renderer: {
    root: 'renderer',
    plugins: [vue()],
    // The page's security policy allows no data: addresses.
    build: {
      outDir: 'dist/renderer',
      assetsInlineLimit: 0,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
