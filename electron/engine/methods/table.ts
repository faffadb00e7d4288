import type { Method } from './method.ts';

/** Modules load when they are used, since most bring TensorFlow with them. */
export const METHODS = {
  wang: { title: 'Boosted deep features (Wang 2018)', load: () => import('./wang.ts') },
  drdr2: { title: 'Lesion instances as features (DRDr II)', load: () => import('./drdr2.ts') },
  prasad: { title: 'Morphology and a random forest (Prasad et al. 2018)', load: () => import('./prasad.ts') },
  grml: {
    title: 'Graph-regularised multi-label learning (Chen et al. 2014)',
    load: () => import('./grml.ts'),
  },
  entropy: { title: 'Entropy images (Lin et al. 2018)', load: () => import('./entropy.ts') },
};

export type MethodName = keyof typeof METHODS;
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

export async function loadMethod(name: MethodName): Promise<Method> {
  return (await METHODS[name].load()).method;
}
