for (const button of document.querySelectorAll("button[data-name]")) {
  button.addEventListener("click", () => {
    const svg = new XMLSerializer().serializeToString(button.closest("figure").querySelector("svg"));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    link.download = button.dataset.name + ".svg";
    link.click();
  });
}
