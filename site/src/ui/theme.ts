/** The page follows the system's light or dark setting until the user picks one. */

const key = "plangraph-theme";

export function restoreTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(key) ?? "";
}

export function toggleTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  localStorage.setItem(key, style.colorScheme);
}
