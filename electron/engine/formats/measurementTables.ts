// photos.csv and lesions.csv. docs/measurements.md describes their columns.
import type { LayerTable } from '../../../shared/layers.ts';
import {
  inUnit,
  measurePhoto,
  MODEL_SOURCE,
  UNITS,
  ZONES,
  type PhotoMeasures,
  type PlacedLesion,
} from '../../../shared/measurements/photo.ts';
import { CUP, layerTable } from '../../../shared/ownLayers.ts';
import { landmarksIn, QUADRANTS } from '../../../shared/screening/fields.ts';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import { codesOf } from '../../../shared/words.ts';
import { toCsv, type Cell } from './csv.ts';
import type { FileResult } from './results.ts';

export const MEASUREMENT_TABLES = ['photos.csv', 'lesions.csv'] as const;

type Row = Record<string, Cell>;

export interface MeasuredFile extends PhotoMeasures {
  file: string;
  foveaSource: string | null;
}

const LESION_COLUMNS =
  'file layer area_px x y source area_dd2 area_um2 quadrant etdrs_zone to_fovea_px to_fovea_dd to_fovea_um'.split(
    ' ',
  );

const rounded = (value: number | null | undefined): Cell =>
  value === null || value === undefined
    ? null
    : Number.isInteger(value)
      ? value
      : Number(value.toPrecision(8));
const snake = (words: string): string => words.toLowerCase().replaceAll(' ', '_');

/** A column for each unit. */
function inUnits(name: string, pixels: number | null | undefined, photo: PhotoMeasures, power = 1): Row {
  const column = (unit: string): string => `${name}_${unit}${power === 2 && unit !== 'px' ? '2' : ''}`;
  return Object.fromEntries(
    codesOf(UNITS).map((unit) => [column(unit), rounded(inUnit(pixels ?? null, unit, photo, power))]),
  );
}

/** Tables count pixels, and Redfree measures from a pixel's corner. */
const counted = (position: number | undefined): Cell =>
  rounded(position === undefined ? null : position - 0.5);

function lesionRows(photo: MeasuredFile): Row[] {
  return photo.layers.flatMap(({ layer, source, lesions }) =>
    (lesions ?? []).map(({ x, y, area, quadrant, zone, toFovea }) => ({
      file: photo.file,
      layer,
      x: counted(x),
      y: counted(y),
      source,
      quadrant: quadrant?.toLowerCase(),
      etdrs_zone: zone,
      ...inUnits('area', area, photo, 2),
      ...inUnits('to_fovea', toFovea, photo),
    })),
  );
}

/** Empty, and not 0, where the landmarks are missing. */
function byPlace(
  prefix: string,
  lesions: PlacedLesion[] | null | undefined,
  by: 'quadrant' | 'zone',
  known: boolean,
): Row {
  return Object.fromEntries(
    (by === 'zone' ? ZONES : QUADRANTS).flatMap((place) => {
      const here = known ? lesions?.filter((lesion) => lesion[by] === place) : undefined;
      const name = `${prefix}_${by === 'zone' ? 'etdrs_' : ''}${snake(place)}`;
      return [
        [`${name}_count`, here?.length],
        [`${name}_area_px`, here?.reduce((sum, { area }) => sum + area, 0)],
      ];
    }),
  );
}

function photoRow(photo: MeasuredFile, table: LayerTable): Row {
  const { file, eye, disc, fovea, foveaSource, micronsPerPixel, cupToDisc } = photo;
  const layers = Object.keys(table).map((code) => ({
    code,
    prefix: code.toLowerCase(),
    ...photo.layers.find(({ layer }) => layer === code),
  }));
  const lesionLayers = layers.filter(({ code }) => table[code].kind === 'lesion');
  const vessels = layers.find(({ code }) => code === 'VS')?.vessels;
  const parts: Row[] = [
    {
      file,
      eye,
      disc_diameter_px: rounded(disc?.diameter),
      fovea_x: counted(fovea?.x),
      fovea_y: counted(fovea?.y),
      fovea_source: foveaSource,
      microns_per_pixel: micronsPerPixel,
    },
    ...layers.map(({ code, prefix, source, area, lesions, nearest }) => ({
      [`${prefix}_source`]: source,
      ...(table[code].kind === 'lesion' && {
        [`${prefix}_count`]: lesions?.length,
        ...inUnits(`${prefix}_nearest`, nearest, photo),
      }),
      ...inUnits(`${prefix}_area`, area, photo, 2),
    })),
    {
      vessel_density: rounded(vessels?.density),
      ...inUnits('vessel_calibre', vessels?.calibre, photo),
      vessel_tortuosity: rounded(vessels?.tortuosity),
      vessel_fractal_dimension: rounded(vessels?.fractalDimension),
      cup_to_disc_vertical: rounded(cupToDisc?.vertical),
      cup_to_disc_area: rounded(cupToDisc?.area),
    },
    ...lesionLayers.map(({ prefix, lesions }) => ({
      ...byPlace(prefix, lesions, 'quadrant', Boolean(disc && eye)),
      ...byPlace(prefix, lesions, 'zone', Boolean(fovea && eye && (disc ?? micronsPerPixel))),
    })),
  ];
  return Object.fromEntries(parts.flatMap((part) => Object.entries(part)));
}

const NOTHING: MeasuredFile = {
  file: '',
  eye: null,
  disc: null,
  fovea: null,
  foveaSource: null,
  micronsPerPixel: null,
  cupToDisc: null,
  layers: [],
};

/** By their file names. */
export function measurementTables(
  photos: readonly MeasuredFile[],
  table: LayerTable,
): Record<(typeof MEASUREMENT_TABLES)[number], string> {
  return {
    'photos.csv': toCsv(
      Object.keys(photoRow(NOTHING, table)),
      photos.map((photo) => photoRow(photo, table)),
    ),
    'lesions.csv': toCsv(LESION_COLUMNS, photos.flatMap(lesionRows)),
  };
}

/** For `analyze`, which knows a model's own layers only by their codes. */
export function measuredResults(
  results: readonly FileResult[],
  own: readonly string[],
  micronsPerPixel: number | null,
): ReturnType<typeof measurementTables> {
  const table = layerTable(
    own.map((code) => ({
      code,
      name: code,
      colour: '',
      key: null,
      kind: code === CUP ? 'region' : 'lesion',
    })),
  );
  const photos = results.map((result) => {
    const { fovea } = landmarksIn(result.findings);
    const frame = { fovea, eye: result.eye ?? nameHints(result.file).eye, micronsPerPixel };
    return {
      file: result.file,
      foveaSource: fovea && MODEL_SOURCE,
      ...measurePhoto(result.drawn ?? [], table, frame),
    };
  });
  return measurementTables(photos, table);
}
