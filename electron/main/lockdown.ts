import { app, session, type Session } from 'electron';

/** Must run before the app is ready. */
export function lockDownApp(): void {
  // Chromium cannot sandbox itself as root, which is the only time that this switch is passed.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();
  // Chromium's own services can then resolve no name, and no proxy sees the engine's traffic.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND, EXCLUDE 127.0.0.1');
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-navigate', (event, to) => {
      // A reload is announced as a navigation to the page's own address.
      if (to !== contents.getURL()) event.preventDefault();
    });
    contents.on('will-attach-webview', (event) => {
      event.preventDefault();
    });
  });
}

/** A session that lives in memory, has no permissions, and reaches only the engine. */
export function lockedSession(engineOrigin: () => string | undefined, name: string): Session {
  const locked = session.fromPartition(name, { cache: false });
  for (const each of [locked, session.defaultSession]) {
    // The spell checker would download dictionaries.
    each.setSpellCheckerEnabled(false);
    each.setSpellCheckerLanguages([]);
    each.setPermissionCheckHandler(() => false);
    each.setPermissionRequestHandler((_contents, _permission, answer) => {
      answer(false);
    });
    each.webRequest.onBeforeRequest(({ url }, answer) => {
      answer({ cancel: each !== locked || new URL(url).origin !== engineOrigin() });
    });
  }
  return locked;
}
