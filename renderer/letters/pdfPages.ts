// Only a letter needs PDF.js, which is large, so it is loaded when the first one is shown.
import workerSrc from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';

/** 250 to the inch, which prints sharply. */
const SCALE = 250 / 72;

/** Each page as a PNG. */
export async function pdfPages(pdf: Uint8Array): Promise<Blob[]> {
  const { getDocument, GlobalWorkerOptions } = await import('pdfjs-dist/legacy/build/pdf.mjs');
  GlobalWorkerOptions.workerSrc = workerSrc;
  // It takes the bytes for its own.
  const loading = getDocument({ data: pdf.slice(), disableFontFace: true, useWasm: false });
  try {
    const document = await loading.promise;
    const pages: Blob[] = [];
    for (let number = 1; number <= document.numPages; number++) {
      const page = await document.getPage(number);
      const viewport = page.getViewport({ scale: SCALE });
      const canvas = new OffscreenCanvas(viewport.width, viewport.height);
      await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
      pages.push(await canvas.convertToBlob());
    }
    return pages;
  } finally {
    await loading.destroy();
  }
}
