/** Runs before a page is painted, so that a chosen theme never flashes. */
import { restoreTheme } from "./theme.ts";

restoreTheme();
