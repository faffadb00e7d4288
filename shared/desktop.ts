// The contracts between the desktop shell, the engine and the page.

export type ToEngine = { type: 'grant'; id: number; paths: string[] } | { type: 'invite'; id: number };

export type FromEngine =
  /** `address` is set in answer to an invitation. */
  | { type: 'answer'; id: number; address?: string }
  | { type: 'project'; folder: string | null }
  /** Whether any job is running. */
  | { type: 'busy'; busy: boolean }
  | { type: 'failed'; message: string };

export type Choice = 'folder' | 'folders' | 'files';
export type MenuCommand = 'close-project' | 'import-folder' | 'import-files' | 'shortcuts';

/** All that the preload script gives the page. A browser has none of it. */
export interface DesktopBridge {
  /** Shows a native dialog, and grants the engine what was chosen. */
  choose: (choice: Choice) => Promise<string[]>;
  /** Shows a folder in the system's file manager, if it lies in one that was chosen in a dialog. Returns whether it did. */
  reveal: (path: string) => Promise<boolean>;
  /** Opens a project that another machine shares, in a window of its own. Returns why it could not, or null. */
  join: (address: string) => Promise<string | null>;
  /** Empty if there is none. */
  lastJoined: () => Promise<string>;
  onMenu: (listener: (command: MenuCommand) => void) => void;
}
