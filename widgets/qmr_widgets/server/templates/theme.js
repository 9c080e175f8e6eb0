{
  // Switching needs no reload, so the page keeps its work.
  const button = document.getElementById("qmr-theme");
  const sheet = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: "/voila/api/themes/@jupyterlab/theme-dark-extension/index.css",
  });
  let dark = (localStorage.qmrTheme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const apply = () => {
    if (document.body.dataset.jpThemeLight !== String(!dark)) document.body.dataset.jpThemeLight = !dark;
    button.textContent = dark ? "Light" : "Dark";
    dark ? document.body.append(sheet) : sheet.remove();
  };
  button.onclick = () => {
    dark = !dark;
    localStorage.qmrTheme = dark ? "dark" : "light";
    apply();
  };
  // Voila announces its own theme late.
  new MutationObserver(apply).observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  apply();
}
