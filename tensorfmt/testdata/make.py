"""Writes this folder's files with NumPy, so that the tests compare us with it."""
import numpy as np

cube = np.arange(12).reshape(2, 3, 2)
np.save("plain.npy", cube.astype("<f4"))
np.save("pickled.npy", np.array([{}], dtype=object))
np.save("fields.npy", np.zeros(2, dtype=[("a", "<i4")]))
with open("version3.npy", "wb") as file:
    np.lib.format.write_array(file, cube.astype("<f4"), version=(3, 0))
np.savez_compressed(
    "kinds.npz",
    big_endian=cube.astype(">i2"),
    fortran=np.asfortranarray(cube.astype(">f8")),
    half=np.array([1, -0.5], np.float16),
    scalar=np.int64(2**53 + 1),
    empty=np.zeros((0, 3), np.uint8),
    flags=np.array([True, False]),
    complex=np.array([1 + 2j], ">c8"),
    text=np.asfortranarray(np.array([["a", "中文"], ["", "🙂b"]])),
    bytes=np.array([b"ab", b"c"]),
)
