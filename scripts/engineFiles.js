// Which files an installer's engine needs, for one system.
import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * @param {string} path
 * @param {{ platform: string, arch: string }} system
 * @returns {boolean}
 */
export function isNeeded(path, { platform, arch }) {
  const name = basename(path);
  // Some packages hold a build for each system: as "win32-x64", or as "win32/x64".
  const [, builtFor, processor] =
    /^(linux|linuxmusl|darwin|win32)-(x64|arm64|universal)(?:\.node)?$/.exec(name) ??
    /^(linux|darwin|win32)\/(x64|arm64)$/.exec(`${basename(dirname(path))}/${name}`) ??
    [];
  if (builtFor) return builtFor === platform && [arch, 'universal'].includes(processor);
  // On Windows TensorFlow is loaded from beside its binding, and on macOS onnxruntime by its shorter name.
  if (/tfjs-node-gpu.deps$/.test(path)) return platform !== 'win32';
  if (/^libonnxruntime(\.\d+){3}\.dylib$/.test(name)) return false;
  // Nested packages are listed by themselves.
  return name !== 'node_modules' && !/models.recipe$|\.(map|d\.[cm]?ts)$/.test(path);
}

/** An import's name stands in the binary as plain text. */
const VISUAL_CPP = /\b(?:msvcp|vcruntime|vccorlib|concrt|vcomp)140\w*\.dll/gi;

/**
 * Puts the Visual C++ libraries that the native modules import, and those that they import in turn, beside each module,
 * where Windows looks first. Their own installer needs an administrator.
 * @param {string} engine
 * @param {string} systemFolder
 * @returns {[from: string, to: string][]}
 */
export function visualCppCopies(engine, systemFolder) {
  /** @type {(path: string) => string[]} */
  const importsOf = (path) =>
    readFileSync(path, 'latin1')
      .match(VISUAL_CPP)
      ?.map((name) => name.toLowerCase()) ?? [];
  const binaries = globSync('**/*.{node,dll}', { cwd: engine }).map((name) => join(engine, name));
  return [...Map.groupBy(binaries, dirname)].flatMap(([folder, paths]) => {
    const names = new Set(paths.flatMap(importsOf));
    for (const name of names) for (const other of importsOf(join(systemFolder, name))) names.add(other);
    return [...names].map(
      (name) => /** @type {[string, string]} */ ([join(systemFolder, name), join(folder, name)]),
    );
  });
}
