import icon from "./icon.svg";

export function Brand() {
  return (
    <h1 class="brand">
      <img src={icon} alt="" width={24} height={24} />
      <span>plangraph</span>
    </h1>
  );
}
