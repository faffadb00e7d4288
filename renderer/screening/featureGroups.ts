import type { Feature } from '../../shared/screening/eye.ts';

/** The form's boxes from mild to severe, each with a label short enough for half its width. */
export const FEATURE_GROUPS = {
  Background: {
    microaneurysm: 'Microaneurysms',
    haemorrhage: 'Haemorrhages',
    exudate: 'Hard exudates',
    cottonWool: 'Cotton wool spots',
    venousLoop: 'Venous loop',
  },
  'Pre-proliferative': {
    blots: 'Multiple blot haems',
    haemorrhagesInPart: '>20 haems/MAs in 1 to 3',
    haemorrhagesAllRound: '>20 haems in 4 quadrants',
    beading: 'Beading, 1 quadrant',
    beadingInTwo: 'Beading, 2 or more',
    irma: 'IRMA',
    prominentIrma: 'Prominent IRMA',
    reduplication: 'Venous reduplication',
  },
  'Proliferative, or treated': {
    newVessels: 'New vessels',
    preretinal: 'Preretinal/vitreous haem',
    fibrosis: 'Preretinal fibrosis',
    laser: 'Laser scars',
    stableTreated: 'Stable after scatter laser',
  },
  Maculopathy: {
    exudateNearFovea: 'Exudate within 1 DD',
    exudateGroup: 'Group of exudates',
    redNearFovea: 'MA or haem within 1 DD',
  },
} satisfies Record<string, Partial<Record<Feature, string>>>;
