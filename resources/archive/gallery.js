// Shows a photo large. Without scripts, each link opens its preview instead.
const viewer = document.querySelector("dialog");
const links = [...document.querySelectorAll("a.picture")];
let shown = 0;

function show(index) {
  if (index < 0 || index >= links.length) return;
  shown = index;
  const link = links[index];
  const picture = viewer.querySelector("img");
  picture.src = link.href;
  picture.alt = link.firstElementChild.alt;
  const caption = link.nextElementSibling.cloneNode(true);
  viewer.querySelector(".caption").replaceChildren(...caption.childNodes);
  viewer.querySelector(".previous").style.opacity = index > 0 ? 1 : 0.25;
  viewer.querySelector(".next").style.opacity = index < links.length - 1 ? 1 : 0.25;
  if (!viewer.open) viewer.showModal();
}

links.forEach((link, index) => link.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || !viewer.showModal) return;
  event.preventDefault();
  show(index);
}));
viewer.querySelector(".close").addEventListener("click", () => viewer.close());
viewer.querySelector(".previous").addEventListener("click", () => show(shown - 1));
viewer.querySelector(".next").addEventListener("click", () => show(shown + 1));
viewer.addEventListener("close", () => links[shown].focus());
addEventListener("keydown", (event) => {
  if (!viewer.open) return;
  if (event.key === "ArrowLeft") show(shown - 1);
  if (event.key === "ArrowRight") show(shown + 1);
});
