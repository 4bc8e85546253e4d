"""Between NumPy's arrays and the type, shape and items that the binding works with."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy

if TYPE_CHECKING:
    Array = numpy.ndarray[Any, Any]

# AplType, in ravel-apl.h.
BIT, INT8, INT16, INT32, INT64, FLOAT64, COMPLEX, CHAR8, CHAR16, CHAR32 = range(10)
NESTED, NAMESPACE = 10, 11

DTYPES = {
    INT8: "i1",
    INT16: "i2",
    INT32: "i4",
    INT64: "i8",
    FLOAT64: "f8",
    COMPLEX: "c16",
}
SIGNED_BY_SIZE = {1: INT8, 2: INT16, 4: INT32, 8: INT64}


def numeric_type(array: Array) -> int:
    """The AplType that holds every item."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "bi":
        return SIGNED_BY_SIZE[size]
    if kind == "u" and size < 8:
        return SIGNED_BY_SIZE[2 * size]
    if kind == "u":
        return INT64 if int(array.max(initial=0)) < 2**63 else FLOAT64
    if kind == "f":
        return FLOAT64
    if kind == "c":
        return COMPLEX
    raise TypeError(f"APL has no array of {array.dtype}")


def as_array(value: Any) -> Array:
    # A masked array would otherwise lose its mask without a word.
    if isinstance(value, numpy.ndarray) and numpy.any(getattr(value, "mask", False)):
        raise TypeError("APL has no masked items; use filled() or compressed()")
    array = numpy.asarray(float(value) if isinstance(value, (Decimal, Fraction)) else value)
    if array.dtype.kind == "O" and array.ndim == 0 and array is not value:
        raise TypeError(f"APL has no {type(value).__name__}")
    return array


def describe(value: Any) -> tuple[int, tuple[int, ...], Any]:
    """The AplType, the shape, and the items as a contiguous buffer, a list or a dict."""
    if type(value) is not numpy.ndarray:
        if isinstance(value, Mapping):
            return NAMESPACE, (), dict(value)
        value = as_array(value)
    kind, size = value.dtype.kind, value.dtype.itemsize
    if kind == "U" and size == 4:
        return CHAR32, value.shape, numpy.ascontiguousarray(value, "U1")
    if kind in "OSTU":
        return NESTED, value.shape, value.ravel().tolist()
    apl_type = numeric_type(value)
    items = value.view("i1") if kind == "b" else value
    return apl_type, value.shape, numpy.ascontiguousarray(items, DTYPES[apl_type])


def object_array(shape: tuple[int, ...], items: list[Any]) -> Array:
    """numpy.array would make an axis of any items that are alike."""
    array = numpy.empty(len(items), object)
    for i, item in enumerate(items):
        array[i] = item
    return array.reshape(shape)
