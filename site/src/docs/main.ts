/** The script of a docs page. */
import "../styles/docs.css";
import { workOffline } from "../offline/register.ts";
import { toggleTheme } from "../ui/theme.ts";

document.getElementById("theme")?.addEventListener("click", toggleTheme);
if (matchMedia("(max-width: 860px)").matches) document.querySelector(".contents details")?.removeAttribute("open");
workOffline(new URL("..", location.href));
