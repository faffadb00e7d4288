export const MAX_FILE_BYTES = 500e6;
export const MAX_PIXELS = 64e6;
export const TOO_LARGE = 'The file is larger than the limit of 500 MB.';

export const MAX_TABLE_BYTES = 50e6;
export const MAX_TABLE_ROWS = 200_000;
export const MAX_TABLE_COLUMNS = 1000;
export const MAX_TABLE_CELLS = 5e6;
