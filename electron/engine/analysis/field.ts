// What the field network says of a picture, by the names in its card.
import type { Point, Square } from '../../../shared/geometry.ts';
import type { Crop } from '../imaging/retina.ts';
import { chancesOf, type Network } from '../networks/network.ts';
import { peakOf } from './landmarks.ts';
import { isLitAround } from './quality.ts';

export interface FieldAnswers {
  disc: Point | null;
  fovea: Point | null;
  isRetina: boolean;
  clear: boolean;
  macula: boolean;
  quality: number;
  chanceOfRight: number;
}

export async function askField(network: Network, crop: Crop, square: Square): Promise<FieldAnswers> {
  const { classes, thresholds } = network.card;
  const [maps, scores] = await chancesOf([network], crop);
  // The card lists the maps, and then the scores.
  const channels = classes.length - scores.length;
  const score = (name: string): number => scores[classes.indexOf(name) - channels];
  const holds = (name: string): boolean => score(name) >= thresholds[name];
  const [disc, fovea] = ['disc', 'fovea'].map((name) =>
    peakOf(
      maps.filter((_, i) => i % channels === classes.indexOf(name)),
      thresholds[name],
      square,
    ),
  );
  const inView = classes.includes('macula') ? holds('macula') : fovea !== null;
  return {
    disc,
    fovea,
    isRetina: holds('retina'),
    clear: holds('gradable'),
    macula: inView && (fovea ? isLitAround(crop, square, fovea) : disc !== null),
    quality: score('quality'),
    chanceOfRight: score('right-eye'),
  };
}
