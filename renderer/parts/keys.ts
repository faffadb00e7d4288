import { onScopeDispose, shallowRef } from 'vue';

export interface Shortcut {
  /** As `chord` names them: `R`, `Shift+1`, `Ctrl+Z`, `ArrowDown`. Empty for a command that only the palette offers. */
  keys: string[];
  /** Empty for one that neither the shortcut sheet nor the command palette should list. */
  label: string;
  /** What each key does, where they do different things. */
  each?: readonly string[];
  /** More words for the command palette to show and search. */
  detail?: string;
  /** The palette asks before it runs this, since there a slip of Enter could choose it. */
  weighty?: boolean;
  run: (index: number) => unknown;
  /** Called when a held key is let go. */
  release?: () => void;
  /** Only harmless actions repeat while a key is held. */
  repeats?: boolean;
  when?: () => boolean;
  /** While true, it wins over others on the same key. */
  urgent?: () => boolean;
}

/** In the order registered. Of two that share a key, the later wins. */
export const shortcutGroups = shallowRef<{ title: string; shortcuts: Shortcut[] }[]>([]);
const held = new Map<string, () => void>();

function chord(event: KeyboardEvent): string {
  // Digits, and letters of other alphabets, go by position, so that every keyboard layout has them.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  const foreign = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key);
  const key = digit ?? (foreign ? event.code.replace('Key', '') : event.key === ' ' ? 'Space' : event.key);
  const shift = event.shiftKey && /^\w/.test(key);
  const name = key.length === 1 ? key.toUpperCase() : key;
  // Some layouts need AltGr for brackets, and Windows reports that as Ctrl with Alt.
  if (event.getModifierState('AltGraph')) return event.key;
  return [(event.ctrlKey || event.metaKey) && 'Ctrl', event.altKey && 'Alt', shift && 'Shift', name]
    .filter(Boolean)
    .join('+');
}

/** A menu keeps only the keys that work it. It would take a grade's key as the first letter of one of its entries. */
const MENU_KEYS = ['ArrowUp', 'ArrowDown', 'Enter', ' ', 'Escape'];

function belongsToControl({ target, key, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (document.querySelector('dialog[open], [role=menu]')) return true;
  // These type nothing, so they work from a text box too.
  if (ctrlKey || metaKey ? !altKey && /^[kj]$/.test(key) : altKey && /^[\dlmrst]$/.test(key)) return false;
  if (target.matches('select')) return MENU_KEYS.includes(key);
  if (target.matches('textarea, input:not([type=range], [type=checkbox], [type=radio])')) return true;
  if (target.matches('input[type=range]')) return ['ArrowLeft', 'ArrowRight'].includes(key);
  if (key === 'Escape') return document.querySelector('.floating[role=dialog]') !== null;
  return target.matches('button, input, summary') && ['Enter', ' '].includes(key);
}

/** Enter closes a dialog or a search, and also signs a visit. A second press this soon was meant for the first of those. */
const DOUBLE_PRESS_MS = 700;
let enteredControlAt = -Infinity;

window.addEventListener(
  'keydown',
  (event) => {
    const again = event.timeStamp - enteredControlAt < DOUBLE_PRESS_MS;
    enteredControlAt =
      event.key === 'Enter' && (again || belongsToControl(event)) ? event.timeStamp : -Infinity;
  },
  // Before the control acts, which may close it.
  { capture: true },
);
window.addEventListener('keydown', (event) => {
  if (event.timeStamp === enteredControlAt) return;
  // Escape leaves a text box, so that the shortcuts work again.
  if (
    event.key === 'Escape' &&
    event.target instanceof HTMLElement &&
    !event.target.closest('dialog') &&
    event.target.matches('textarea, select, [type=text]')
  )
    event.target.blur();
  if (belongsToControl(event)) return;
  const pressed = chord(event);
  const able = shortcutGroups.value
    .flatMap((group) => group.shortcuts)
    .filter(({ keys, when }) => keys.includes(pressed) && (when?.() ?? true));
  const shortcut = able.find(({ urgent }) => urgent?.()) ?? able.at(-1);
  if (event.target instanceof HTMLSelectElement && /^(Shift\+)?.$/u.test(pressed)) event.preventDefault();
  if (!shortcut) return;
  event.preventDefault();
  if (event.repeat && !shortcut.repeats) return;
  if (shortcut.release) held.set(event.code, shortcut.release);
  shortcut.run(shortcut.keys.indexOf(pressed));
});
window.addEventListener('keyup', (event) => {
  const { code } = event;
  // Alt is held to subtract. Letting it go must not open the menu bar.
  if (event.key === 'Alt') event.preventDefault();
  held.get(code)?.();
  held.delete(code);
});
window.addEventListener('blur', () => {
  for (const release of held.values()) release();
  held.clear();
});
// A control that kept the focus after a click would take Enter and Space from the shortcuts.
window.addEventListener('click', ({ detail }) => {
  const focused = document.activeElement;
  if (
    detail > 0 &&
    focused instanceof HTMLElement &&
    focused.matches('button, [type=checkbox], [role=listbox]')
  ) {
    if (!focused.closest('dialog')) focused.blur();
  }
});

// The same for a menu that was worked with the pointer. One reached by the keyboard keeps the focus.
let pointedAt: EventTarget | null = null;
window.addEventListener('pointerdown', ({ target }) => (pointedAt = target));
window.addEventListener('change', ({ target }) => {
  if (target instanceof HTMLSelectElement && target === pointedAt && !target.closest('dialog')) target.blur();
  pointedAt = null;
});

/** Shortcuts for as long as the calling component is shown. The shortcut sheet and the command palette list them. */
export function useKeys(title: string, shortcuts: Shortcut[]): void {
  const group = { title, shortcuts };
  shortcutGroups.value = [...shortcutGroups.value, group];
  onScopeDispose(() => (shortcutGroups.value = shortcutGroups.value.filter((other) => other !== group)));
}
