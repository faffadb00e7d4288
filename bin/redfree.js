#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runOnNode24 } from './node24.js';
import { addedFolder, addPackage } from './packages.js';

const app = fileURLToPath(new URL('..', import.meta.url));
const ONNX = 'onnxruntime-node';
const searched = createRequire(import.meta.url).resolve.paths(ONNX) ?? [];

// Tried at the first run only, since it needs npm's registry. `redfree setup` tries again.
if (![addedFolder(app, ONNX), ...searched.map((folder) => join(folder, ONNX))].some(existsSync)) {
  console.error('Getting onnxruntime from npm…');
  try {
    addPackage(app, ONNX);
  } catch {
    console.error('That failed, so analysis may be slow. Run `redfree setup` when npm can be reached.');
  }
}
await runOnNode24(join(app, 'dist', 'engine', 'cli.js'), process.argv.slice(2));
