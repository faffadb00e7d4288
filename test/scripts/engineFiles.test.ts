import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { isNeeded, visualCppCopies } from '../../scripts/engineFiles.js';
import { ROOT } from '../../scripts/tools.ts';
import { scratch, type Scratch } from '../support/files.ts';
import { filesUnder } from '../support/projects.ts';

function packOnnxRuntime(folder: Scratch, platform: string, arch: string) {
  const filter = (path: string) => isNeeded(path, { platform, arch });
  cpSync(join(ROOT, 'node_modules/onnxruntime-node/bin'), folder.path('engine'), { recursive: true, filter });
  return filesUnder(folder.path('engine'));
}

test("an installer holds one system's libraries, once each", () => {
  using folder = scratch();
  expect(packOnnxRuntime(folder, 'darwin', 'arm64')).toEqual([
    'napi-v6/darwin/arm64/libonnxruntime.1.dylib',
    'napi-v6/darwin/arm64/onnxruntime_binding.node',
  ]);
});

test('a Windows installer holds every Visual C++ library that its binaries import', () => {
  const imported = ['msvcp140', 'msvcp140_1', 'msvcp140_atomic_wait', 'vcruntime140', 'vcruntime140_1'];
  using folder = scratch(
    Object.fromEntries([...imported, 'concrt140'].map((name) => [`system/${name}.dll`, ''])),
  );
  folder.write('system/msvcp140_1.dll', '\0CONCRT140.dll\0');
  packOnnxRuntime(folder, 'win32', 'x64');
  const copies = visualCppCopies(folder.path('engine'), folder.path('system'));
  expect(copies.map(([from]) => basename(from, '.dll')).sort()).toEqual(['concrt140', ...imported]);
  for (const [from, to] of copies) expect(to).toBe(folder.path('engine/napi-v6/win32/x64', basename(from)));
});
