/** A command line that runs Node's Windows build with these arguments. */
export const windowsNode = (...args: string[]) => [
  'sh',
  '-c',
  `exec ${process.env.REDFREE_WINDOWS_NODE ?? 'false'} "$@"`,
  'sh',
  ...args,
];

/** An absolute path, as a Windows program sees it. */
export const inWine = (path: string) => `Z:${path.replaceAll('/', '\\')}`;
