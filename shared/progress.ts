export interface Progress {
  done: number;
  total: number;
  /** Null until enough steps have finished to estimate the rate. */
  secondsLeft: number | null;
}

const REMEMBERED = 20;

/** Estimates the time left from the latest steps, since the first also pay for starting up. */
export function progressMeter(now: () => number = Date.now): (done: number, total: number) => Progress {
  const steps: { done: number; at: number }[] = [];
  return (done, total) => {
    const at = now();
    if (steps.push({ done, at }) > REMEMBERED) steps.shift();
    const since = steps[0];
    const pace = done > since.done ? (at - since.at) / (done - since.done) / 1000 : null;
    return { done, total, secondsLeft: pace === null ? null : Math.round(pace * (total - done)) };
  };
}

export function describeProgress({ done, total, secondsLeft }: Progress): string {
  const count = `${done} of ${total}`;
  if (secondsLeft === null || done === total) return count;
  return `${count}, ${secondsLeft < 90 ? `${secondsLeft} s` : `${Math.round(secondsLeft / 60)} min`} left`;
}
