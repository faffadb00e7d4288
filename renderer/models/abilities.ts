// What a set of models can and cannot do, read from its cards.
import { BUILT_IN, LESIONS } from '../../shared/layers.ts';
import { flagName } from '../../shared/screening/eye.ts';
import type { Answers } from '../engine/client.ts';

type Cards = Answers['models']['cards'];

const listed = (flags: string[], type: 'conjunction' | 'disjunction'): string =>
  new Intl.ListFormat('en-GB', { type }).format(
    flags.map((flag) => flagName(flag).replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())),
  );

export function abilitiesOf({ diseases: { classes, effects } }: Cards): Record<'can' | 'cannot', string[]> {
  const withEffect = (effect?: string): string[] => classes.filter((name) => effects[name] === effect);
  const refers = withEffect('refers').filter((name) => name !== 'other_abnormality');
  const prompts = withEffect();
  const withdrawn = withEffect('none');
  const can = [
    'Suggest a retinopathy grade from 0 to 4, and the risk of macular edema.',
    'Put the visits with the highest risk first, and say when a photo is too poor to grade.',
    'Propose outlines of four kinds of lesion, the optic disc and the vessels.',
    refers.length > 0 && `Refer a suspected ${listed(refers, 'disjunction')}.`,
    prompts.length > 0 && `Prompt you to look for ${listed(prompts, 'conjunction')}.`,
  ];
  const cannot = [
    'Replace a grader. It misses some disease, and marks lesions that are not there.',
    'Tell severe from proliferative disease reliably, or outline new vessels, IRMA or beading.',
    'See macular thickening. It judges edema risk from hard exudates alone.',
    'Grade red-free photos or angiograms.',
    withdrawn.length > 0 &&
      `Flag ${listed(withdrawn, 'disjunction')}, until you retrain it on your own camera.`,
    refers.length === 0 && 'Flag other serious disease, such as a vein occlusion or a detachment.',
    'Promise the same results on your camera. Scores measures that.',
  ];
  return { can: can.filter((line) => line !== false), cannot: cannot.filter((line) => line !== false) };
}

export interface Bars {
  categories: string[][];
  series: { name: string; values: (number | null)[] }[];
}

export function referralBars({ grade: { results } }: Cards): Bars {
  const sets = results.filter(({ name }) => name === 'Referable, sensitivity');
  const bar = (measure: string): (number | null)[] =>
    sets.map(
      (set) =>
        results.find(({ name, data }) => name === `Referable, ${measure}` && data === set.data)?.value ??
        null,
    );
  return {
    categories: sets.map(({ data, photos }) => [data, `${photos} photos`]),
    series: [
      { name: 'Referable photos that it caught (sensitivity)', values: bar('sensitivity') },
      { name: 'Others that it passed (specificity)', values: bar('specificity') },
    ],
  };
}

export function lesionBars({ lesions: { results } }: Cards): Bars {
  const found = LESIONS.flatMap((kind) => {
    const result = (measure: string): (typeof results)[number] | undefined =>
      results.find(({ name }) => name === `${BUILT_IN[kind].name}, ${measure}`);
    const share = result('share found');
    return share ? [{ kind, share, dice: result('Dice')?.value ?? null }] : [];
  });
  return {
    categories: found.map(({ kind, share }) => [
      BUILT_IN[kind].name,
      `${share.data}, ${share.photos} photos`,
    ]),
    series: [
      { name: 'Lesions that it found', values: found.map(({ share }) => share.value) },
      { name: "Overlap with people's masks (Dice)", values: found.map(({ dice }) => dice) },
    ],
  };
}
