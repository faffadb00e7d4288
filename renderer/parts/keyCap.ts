const ARROWS: Partial<Record<string, string>> = {
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
};

/** A shortcut's key as it is printed on a keyboard. */
export const keyCap = (key: string): string => key.replace(/Arrow\w+/, (arrow) => ARROWS[arrow] ?? arrow);
