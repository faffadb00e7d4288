// The formats that sharp reads. A file may hold several pictures, of which all but one must be previews.
import type { Sharp } from 'sharp';
import type { Size } from '../../../../shared/geometry.ts';
import { Problem } from '../../problem.ts';
import { furtherPictures, withoutPadding } from './jpeg.ts';
import { checkSize, SEVERAL_PICTURES, strictly, type Opened } from './opened.ts';
import { withTidyTags } from './tiff.ts';

/** A pyramid that halves the largest photo down to one pixel has fewer. */
const MOST_PAGES = 16;
/** No lesion can be seen in a picture whose longer side is this or less. */
const THUMBNAIL_SIDE = 256;
const COMPARED_SIDE = 32;
/** In grey levels, on average. Previews differ by up to 1, and photos of two eyes by 5 or more. */
const MOST_PREVIEW_DIFFERENCE = 1.5;

interface Page extends Size {
  open: () => Sharp;
  upright: boolean;
}

async function measure(open: () => Sharp): Promise<Page> {
  const { width, height, orientation = 1 } = await open().metadata();
  return { open, width, height, upright: orientation === 1 };
}

function shrunk({ open }: Page): Promise<Buffer> {
  return open()
    .resize(COMPARED_SIDE, COMPARED_SIDE, { fit: 'fill', fastShrinkOnLoad: false })
    .flatten()
    .toColourspace('srgb')
    .raw()
    .toBuffer();
}

async function arePreviews(pages: Page[], photo: Page): Promise<boolean> {
  if (pages.some(({ width, height }) => width >= photo.width || height >= photo.height)) return false;
  const large = pages.filter(({ width, height }) => Math.max(width, height) > THUMBNAIL_SIDE);
  if (large.length === 0) return true;
  const [whole, ...previews] = await Promise.all([photo, ...large].map(shrunk));
  return previews.every(
    (preview) =>
      preview.reduce((sum, level, i) => sum + Math.abs(level - whole[i]), 0) / whole.length <=
      MOST_PREVIEW_DIFFERENCE,
  );
}

/** With `firstOfSeveral`, a file of several photos gives its first and is not refused. */
export async function openWithSharp(file: Buffer, format: string, firstOfSeveral: boolean): Promise<Opened> {
  const bytes =
    format === 'jpg' ? withoutPadding(file) : format === 'tif' ? withTidyTags(file, MOST_PAGES) : file;
  const opened = ({ open, upright }: Page): Opened => ({
    image: open().autoOrient(),
    displayable: upright && bytes === file && format !== 'tif',
  });
  const { pages = 1 } = await strictly(bytes).metadata();
  const first = await measure(() => strictly(bytes));
  checkSize(first);
  try {
    const further = format === 'jpg' ? furtherPictures(file) : [];
    if (pages + further.length > MOST_PAGES) throw new Problem(SEVERAL_PICTURES);
    if (further.some(({ length }) => length === 0)) throw new Error('its second picture is missing');
    const others = await Promise.all([
      ...Array.from({ length: pages - 1 }, (_, i) => measure(() => strictly(bytes, i + 1))),
      ...further.map((picture) => measure(() => strictly(withoutPadding(picture)))),
    ]);
    const [photo, ...rest] = [first, ...others].sort((a, b) => b.width * b.height - a.width * a.height);
    checkSize(photo);
    if (!(await arePreviews(rest, photo))) throw new Problem(SEVERAL_PICTURES);
    // A browser shows the first picture only.
    return photo === first ? opened(first) : { ...opened(photo), displayable: false };
  } catch (error) {
    if (firstOfSeveral) return opened(first);
    throw error;
  }
}
