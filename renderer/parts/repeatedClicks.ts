/**
 * For `@click.capture` round buttons that decide something and then show the next thing. The second click
 * of a double click would decide that one unseen.
 */
export function dropRepeatedClick(event: MouseEvent): void {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest('button'))
    event.stopPropagation();
}
