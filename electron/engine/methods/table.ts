import type { MethodName } from '../../../shared/methods.ts';
import type { Method } from './method.ts';

/** Modules load when they are used, since most bring TensorFlow with them. */
const MODULES: Record<MethodName, () => Promise<{ method: Method }>> = {
  wang: () => import('./wang.ts'),
  drdr2: () => import('./drdr2.ts'),
  prasad: () => import('./prasad.ts'),
  grml: () => import('./grml.ts'),
  entropy: () => import('./entropy.ts'),
};

export async function loadMethod(name: MethodName): Promise<Method> {
  return (await MODULES[name]()).method;
}
