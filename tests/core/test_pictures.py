import struct

from hypothesis import given
from hypothesis import strategies as st

from arc_core.pictures import fitted_scale, size_of

sides = st.integers(1, 16384)


@given(sides, sides, st.sampled_from([1, 1.25, 2, 3]), st.none() | st.integers(16, 2000))
def test_an_image_fits_and_is_as_large_as_fits(width, height, density, max_width):
    scale = fitted_scale(width, height, density, max_width)

    room = [density - scale, 2000 - max(width, height) * scale, (max_width or 2000) - width * scale]
    assert abs(min(room)) < 1e-6


def test_a_max_width_beyond_the_limit_lifts_it():
    assert fitted_scale(1280, 9000, 1, 2560) == 1
    assert fitted_scale(2000, 9000, 2, 3000) == 1.5


def test_the_size_is_read_from_the_first_bytes():
    png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 640, 480)
    jpeg = b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x11\x08" + struct.pack(">HH", 480, 640)

    assert size_of(png) == size_of(jpeg) == (640, 480)
    assert size_of(jpeg[:10]) is size_of(b"not an image") is None
