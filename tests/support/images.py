"""Looks into the picture of a reply, with the browser as the decoder."""

import json

_SAMPLE = """
const bytes = Uint8Array.from(atob(%s), (c) => c.charCodeAt(0));
return createImageBitmap(new Blob([bytes])).then((image) => {
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const at = ([x, y]) => context.getImageData(x * (image.width - 1), y * (image.height - 1), 1, 1);
  const colour = (point) => [...at(point).data.slice(0, 3)].map((c) => +(c > 127)).join("");
  return [image.width, image.height, %s.map(colour)];
});"""
_NAMES = {"100": "red", "010": "lime", "001": "blue", "111": "white", "000": "black"}


async def colours(tab, reply, *points):
    """The colour at each point, given as fractions. Also holds the reply to the image's size."""
    (image,) = reply.images
    width, height, found = await tab.evaluate(
        _SAMPLE % (json.dumps(image.data), json.dumps(points))
    )
    assert (width, height) == (reply["width"], reply["height"])
    return [_NAMES.get(colour, colour) for colour in found]
